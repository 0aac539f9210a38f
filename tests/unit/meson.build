unit_deps = [quell_internal_dep, gtest_dep, dependency('gmock')]
models = meson.project_source_root() / 'lib/src/network'

unit_tests = {
  'unit': files(
    'c_api_test.cc',
    'channels_test.cc',
    'estimator_test.cc',
    'fine_features_test.cc',
    'gain_test.cc',
    'learned_test.cc',
    'network_test.cc',
    'settings_test.cc',
    'sound_test.cc',
    'spectral_test.cc',
    'stream_test.cc',
    'voices_test.cc',
  ),
  'threads': files('threads_test.cc'),
}
# It replaces glibc's allocator, as the sanitizers do.
if get_option('b_sanitize') == 'none' and cpp.has_function('__libc_memalign')
  unit_tests += {'realtime': files('realtime_test.cc')}
endif

foreach name, sources : unit_tests
  test(name,
    executable(name + '-test', sources,
      cpp_args: '-DQUELL_MODELS="@0@"'.format(models),
      dependencies: unit_deps,
      override_options: test_options,
    ),
    suite: 'library',
    timeout: 600,
  )
endforeach
