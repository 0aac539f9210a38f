project('quell', 'c', 'cpp',
  version: '0.2.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 0.61',
  default_options: ['buildtype=release', 'cpp_std=c++20', 'c_std=c11', 'warning_level=2'],
)

# The soname's number. docs/embedding.md says what holds while it stays.
abi_version = 1

# The x87 unit cannot flush denormals to zero.
if host_machine.cpu_family() == 'x86'
  add_project_arguments('-msse2', '-mfpmath=sse', language: ['c', 'cpp'])
endif

cpp = meson.get_compiler('cpp')
glib_dep = dependency('glib-2.0')
threads_dep = dependency('threads')
pkgconfig = import('pkgconfig')

# Outside /usr the loader would need ldconfig or LD_LIBRARY_PATH to find libquell.
prefix = get_option('prefix')
libquell_rpath = prefix == '/usr' ? '' : prefix / get_option('libdir')

plugin_license_arg = '-DQUELL_PLUGIN_LICENSE="@0@"'.format(
  get_option('fft') == 'fftw' ? 'GPL' : 'LGPL')

subdir('lib')
subdir('gst')
subdir('tests')
