has_ladspa = cpp.has_header('ladspa.h', required: get_option('ladspa'))
if not has_ladspa
  subdir_done()
endif

ladspa_dir = prefix / get_option('libdir') / 'ladspa'
ladspa_plugin = shared_module('quell', 'plugin.cc', 'ports.cc',
  name_prefix: '',
  cpp_args: plugin_license_arg,
  dependencies: quell_dep,
  gnu_symbol_visibility: 'inlineshidden',
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'plugin.map',
  link_depends: 'plugin.map',
  install: true,
  install_dir: ladspa_dir,
  install_rpath: libquell_rpath,
)
# Hosts search lib/ladspa, even where libraries go to a multiarch folder below lib.
if get_option('libdir').startswith('lib/')
  install_symlink('quell.so', pointing_to: ladspa_dir / 'quell.so', install_dir: 'lib/ladspa')
endif

microphone_dir = prefix / get_option('datadir') / 'quell'
microphone_conf = configure_file(
  input: 'quell-microphone.conf.in',
  output: '@BASENAME@',
  configuration: {'PLUGIN': ladspa_dir / 'quell.so'},
  install_dir: microphone_dir,
)
# systemd searches this folder under /usr, /usr/local and ~/.local alike.
microphone_service = configure_file(
  input: 'quell-microphone.service.in',
  output: '@BASENAME@',
  configuration: {'CONFIGURATION': microphone_dir / 'quell-microphone.conf'},
  install_dir: get_option('datadir') / 'systemd' / 'user',
)
