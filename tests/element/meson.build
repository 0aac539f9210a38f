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

test('element',
  executable('element_test', element_test_sources,
    include_directories: '..',
    dependencies: [element_test_deps, gstquell_dep, gtest_dep, quell_dep, threads_dep],
    override_options: test_options,
  ),
  env: {
    'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
    'GST_TRACERS': 'leaks',
    'G_SLICE': 'always-malloc',
  },
  suite: 'element',
  timeout: 600,
)

# Too long for `meson test`.
executable('long_stream', 'load/long_stream.cc',
  include_directories: '..',
  dependencies: [element_test_deps, gstquell_dep],
  build_by_default: false,
)
