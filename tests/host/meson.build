# What the library shares with the process that it runs in.

if host_machine.cpu_family() in ['x86', 'x86_64', 'arm', 'aarch64']
  test('float-mode', executable('float-mode', 'float_mode.cc', dependencies: quell_internal_dep),
    suite: 'host',
  )
endif

if get_option('fft') != 'fftw'
  subdir_done()
endif

test('fftw-threads',
  executable('fftw-threads-test', 'fftw_threads_test.cc',
    dependencies: [quell_internal_dep, gtest_dep],
    override_options: test_options,
  ),
  suite: 'host',
  timeout: 120,
)

unload = executable('unload', 'unload.c',
  include_directories: public_include,
  dependencies: [dependency('fftw3f'), dl_dep],
)
if system_can_load
  test('unload-library', unload, args: libquell, suite: 'host')
  if has_ladspa
    test('unload-ladspa', unload, args: ladspa_plugin, suite: 'host')
  endif
endif
