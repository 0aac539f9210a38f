test('ladspa',
  executable('ladspa-test', 'plugin_test.cc',
    cpp_args: '-DQUELL_LADSPA_PLUGIN="@0@"'.format(ladspa_plugin.full_path()),
    include_directories: '..',
    dependencies: [quell_dep, gtest_dep, dependency('gmock'), dl_dep],
    override_options: test_options,
  ),
  depends: ladspa_plugin,
  suite: 'ladspa',
  timeout: 300,
)

if system_can_load
  options = {'env': {'PYTHONDONTWRITEBYTECODE': '1'}, 'suite': 'ladspa', 'timeout': 300}
  test('hosts', python, args: [files('hosts_test.py'), ladspa_plugin, libquell], kwargs: options)
  test('pipewire', python,
    args: [files('pipewire_test.py'), ladspa_plugin, microphone_conf, microphone_service],
    kwargs: options,
  )
endif
