gtest_dep = dependency('gtest', main: true, required: get_option('tests'))
if not gtest_dep.found()
  subdir_done()
endif

# Test code is not worth optimising; the library under test is.
test_options = ['optimization=0']

python = find_program('python3')
dl_dep = cpp.find_library('dl', required: false)
# The system's programs have no sanitizer run time, and cannot load a static library.
system_can_load = get_option('default_library') != 'static' and get_option('b_sanitize') == 'none'

subdir('unit')
subdir('lab')
subdir('host')
subdir('compatibility')

if has_ladspa
  subdir('ladspa')
endif

if has_python_package and get_option('b_sanitize') == 'none'
  subdir('python')
endif

if gst_audio_dep.found()
  subdir('element')
  subdir('examples')
  subdir('install')
endif

if get_option('benchmarks').enabled()
  subdir('benchmarks')
endif

executable('marked-hops', 'benchmarks/marked_hops.cc',
  dependencies: quell_internal_dep,
  build_by_default: false,
)

if has_cli
  executable('picture-signal', 'picture_signal.cc',
    include_directories: '../lib',
    build_by_default: false,
  )
endif
