python_module = package_python.extension_module('_native', '_native.cc',
  dependencies: [quell_dep, package_python_dep],
  link_args: '-Wl,--exclude-libs,ALL',  # a wheel's static copy of the library stays private
  install: true,
  install_tag: 'python-runtime',
  install_rpath: get_option('default_library') == 'static' ? '' : libquell_rpath,
  subdir: 'quell',
)

package_sources = ['__init__.py', '_native.pyi', '_settings.py', '_suppressor.py', 'py.typed']
package_python.install_sources(package_sources, pure: false, subdir: 'quell')
# The copies make the package importable from the build folder.
foreach source : package_sources
  configure_file(input: source, output: source, copy: true)
endforeach
