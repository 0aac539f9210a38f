# No test may see or touch the presets of the user or the machine.
private_presets = {
  'XDG_DATA_HOME': meson.current_build_dir() / 'user-data',
  'XDG_DATA_DIRS': meson.current_build_dir() / 'system-data',
  'GST_PRESET_PATH': '',
}

test('presets',
  executable('presets-test', 'presets_test.cc',
    dependencies: [quell_dep, glib_dep, gtest_dep],
    override_options: test_options,
  ),
  env: private_presets,
  suite: 'lab',
)
