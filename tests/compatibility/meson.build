test('saved-preset',
  executable('saved-preset-test', 'saved_preset_test.cc',
    cpp_args: '-DQUELL_SAVED_PRESET="@0@"'.format(meson.current_source_dir() / 'saved_by_0.1.0.prs'),
    dependencies: [quell_dep, gtest_dep],
    override_options: test_options,
  ),
  suite: 'compatibility',
)

programs = [
  executable('c-program', 'program.c', dependencies: quell_dep),
  executable('cpp-program', 'program.cc', dependencies: quell_dep, override_options: test_options),
]
if not system_can_load
  subdir_done()
endif

later_sources = custom_target('later-sources',
  output: ['c_api.cc', 'settings.cc', 'suppressor.cc', 'table.cc', 'quell'],
  command: [python, files('grow.py'), meson.project_source_root() / 'lib', '@OUTDIR@'],
  depends: core,
)
# Its own copies come first on the include path, and displace their objects in the core's archive.
later = shared_library('quell',
  later_sources[0], later_sources[1], later_sources[2], later_sources[3],
  dependencies: quell_internal_dep,
  cpp_args: '-Wno-missing-field-initializers',
  gnu_symbol_visibility: 'inlineshidden',
  override_options: test_options,
  soversion: abi_version,
)

test('growth', python,
  args: [files('growth_test.py'), later, programs, gst_audio_dep.found() ? gstquell : []],
  suite: 'compatibility',
  timeout: 120,
)
