cli_deps = [
  quell_lab_dep,
  dependency('CLI11', required: get_option('cli')),
  dependency('nlohmann_json', required: get_option('cli')),
]
has_cli = false
foreach dep : cli_deps
  if not dep.found()
    subdir_done()
  endif
endforeach
has_cli = true

quell_cli = executable('quell',
  'as_json.cc',
  'as_text.cc',
  'commands.cc',
  'main.cc',
  'options.cc',
  'reference.cc',
  'table.cc',
  cpp_args: '-DQUELL_VERSION="@0@"'.format(meson.project_version()),
  dependencies: cli_deps,
  install: true,
)
install_data('quell-pesq', install_dir: get_option('bindir'), install_mode: 'rwxr-xr-x')
install_man('quell.1')
