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

if not has_cli
  subdir_done()
endif

test('lab',
  executable('lab-test', 'metrics_test.cc', 'papers_test.cc', 'plot_test.cc', 'search_test.cc',
    include_directories: '..',
    dependencies: [quell_lab_dep, gtest_dep],
    override_options: test_options,
  ),
  env: private_presets,
  suite: 'lab',
  timeout: 300,
)

command_env = private_presets + {
  'QUELL': quell_cli.full_path(),
  'PYTHONDONTWRITEBYTECODE': '1',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions="@0@"'.format(
    meson.current_source_dir() / 'leaks.supp'),
}
if get_option('b_sanitize') != 'none'
  command_env += {'QUELL_SANITIZED': '1'}
endif
command_needs = [quell_cli]
# gst-launch-1.0 cannot load a plugin that was built with a sanitizer.
if gst_audio_dep.found() and get_option('b_sanitize') == 'none'
  command_env += {
    'QUELL_LAUNCH': '1',
    'GST_PLUGIN_PATH': plugin_build_dir,
    'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
    'GST_PLUGIN_LOADING_WHITELIST': 'gstreamer:wavparse,wavenc:quell@' + plugin_build_dir,
  }
  command_needs += gstquell
endif
foreach name : ['enhance', 'formats', 'keeps', 'headers', 'eval', 'tune']
  test('quell-' + name, find_program('python3'),
    args: files(name + '_test.py'),
    env: command_env,
    depends: command_needs,
    suite: 'lab',
    timeout: 600,
  )
endforeach
