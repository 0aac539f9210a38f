gst_audio_dep = dependency('gstreamer-audio-1.0', version: '>= 1.20',
  required: get_option('gstreamer'))
if not gst_audio_dep.found()
  subdir_done()
endif

plugin_dir = get_option('libdir') / 'gstreamer-1.0'

gstquell = library('gstquell',
  'annotations.cc',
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
    '-DQUELL_PLUGIN_LICENSE="@0@"'.format(get_option('fft') == 'fftw' ? 'GPL' : 'LGPL'),
  ],
  dependencies: [gst_audio_dep, quell_dep],
  gnu_symbol_visibility: 'inlineshidden',
  install: true,
  install_dir: plugin_dir,
)

# For programs that register the plugin themselves, with GST_PLUGIN_STATIC_REGISTER(quell).
gstquell_dep = declare_dependency(link_with: gstquell, dependencies: gst_audio_dep)
meson.override_dependency('gstquell', gstquell_dep)
plugin_build_dir = meson.current_build_dir()
