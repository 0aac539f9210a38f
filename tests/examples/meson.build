# The examples are as release 0.1.0 had them, and so show that its programs still build and run.
examples = [
  executable('audio_callback', 'audio_callback.c',
    dependencies: [quell_dep, cpp.find_library('m')],
  ),
  executable('follow_noise', 'follow_noise.c', dependencies: gst_audio_dep),
  executable('live_call', 'live_call.c', dependencies: gst_audio_dep),
]

if system_can_load
  options = {
    'depends': [examples, gstquell],
    'env': {
      'GST_PLUGIN_PATH': plugin_build_dir,
      'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
    },
    'suite': 'examples',
    'timeout': 300,
  }
  test('examples', python, args: [files('examples_test.py'), meson.current_build_dir()],
    kwargs: options)
  test('recipes', python, args: files('recipes_test.py'), kwargs: options)
endif
