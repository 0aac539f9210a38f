gst_audio_dep = dependency('gstreamer-audio-1.0', version: '>= 1.20',
  include_type: 'system', required: get_option('gstreamer'))
if not gst_audio_dep.found()
  subdir_done()
endif

# GStreamer looks in its own folder and in the user's, but not under /usr/local.
plugin_dir = get_option('plugindir')
if plugin_dir == ''
  if prefix == '/usr/local'
    plugin_dir = dependency('gstreamer-1.0').get_variable(pkgconfig: 'pluginsdir')
  elif prefix.endswith('/.local')
    plugin_dir = get_option('datadir') / 'gstreamer-1.0' / 'plugins'
  else
    plugin_dir = get_option('libdir') / 'gstreamer-1.0'
  endif
endif
summary('Plugin folder', prefix / plugin_dir)

gstquell = library('gstquell',
  'annotations.cc',
  'controls.cc',
  'gstnoisesuppress.cc',
  'mapped_audio.cc',
  'meter_messages.cc',
  'plugin.cc',
  'presets.cc',
  'properties.cc',
  'sample_bridge.cc',
  'stream.cc',
  'timeline.cc',
  cpp_args: [
    '-DG_DISABLE_CAST_CHECKS',
    '-DG_LOG_DOMAIN="Quell"',
    '-DPACKAGE="quell"',
    '-DQUELL_VERSION="@0@"'.format(meson.project_version()),
    plugin_license_arg,
  ],
  dependencies: [gst_audio_dep, quell_dep],
  gnu_symbol_visibility: 'inlineshidden',
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'plugin.map',
  link_depends: 'plugin.map',
  install: true,
  install_dir: plugin_dir,
  install_rpath: libquell_rpath,
)

# For programs that register the plugin themselves, with GST_PLUGIN_STATIC_REGISTER(quell).
gstquell_dep = declare_dependency(link_with: gstquell, dependencies: gst_audio_dep)
meson.override_dependency('gstquell', gstquell_dep)
if get_option('default_library') == 'static'
  pkgconfig.generate(gstquell,
    description: 'The noisesuppress element, for static linking',
    install_dir: get_option('libdir') / 'pkgconfig',
  )
endif

plugin_build_dir = meson.current_build_dir()
