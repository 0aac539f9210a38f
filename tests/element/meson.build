element_test_deps = [
  dependency('gstreamer-app-1.0'),
  dependency('gstreamer-check-1.0'),
  dependency('gstreamer-controller-1.0'),
  dependency('gstreamer-rtp-1.0'),
]
element_test_sources = files(
  'control_test.cc',
  'formats_test.cc',
  'harness.cc',
  'main.cc',
  'meters_test.cc',
  'pipelines_test.cc',
  'presets_test.cc',
  'random_stream_test.cc',
  'streams_test.cc',
)
if get_option('fft') == 'fftw'
  element_test_deps += dependency('fftw3f')
  element_test_sources += files('fftw_neighbour_test.cc')
endif

element_test_env = environment({
  'G_SLICE': 'always-malloc',
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  # Scanning every plugin is slow, and makes GLib outgrow a table that it never frees.
  'GST_PLUGIN_LOADING_WHITELIST':
    'app,audiomixer,coreelements,coretracers,opus,rtp,rtpmanager,wavenc,wavparse',
})
# The tracer points to every object, which would hide leaks from a sanitizer.
if get_option('b_sanitize') == 'none'
  element_test_env.set('GST_TRACERS', 'leaks')
endif

test('element',
  executable('element_test', element_test_sources,
    include_directories: '..',
    dependencies: [element_test_deps, gstquell_dep, gtest_dep, quell_dep, threads_dep],
    override_options: test_options,
  ),
  env: element_test_env,
  suite: 'element',
  timeout: 600,
)

# Too long for `meson test`.
executable('long_stream', 'load/long_stream.cc',
  include_directories: '..',
  dependencies: [element_test_deps, gstquell_dep],
  build_by_default: false,
)
