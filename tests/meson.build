gtest_dep = dependency('gtest', main: true, required: get_option('tests'))
if not gtest_dep.found()
  subdir_done()
endif

# Test code is not worth optimising; the library under test is.
test_options = ['optimization=0']

subdir('unit')
subdir('lab')

if gst_audio_dep.found()
  subdir('element')
  subdir('examples')
  subdir('install')
endif

if get_option('benchmarks').enabled()
  subdir('benchmarks')
endif

if has_cli
  executable('picture-signal', 'picture_signal.cc',
    dependencies: dependency('sndfile'),
    build_by_default: false,
  )
endif
