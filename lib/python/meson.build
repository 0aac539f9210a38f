package_python = import('python').find_installation(required: get_option('python'))
has_python_package = false
if not package_python.found()
  subdir_done()
endif
package_python_dep = package_python.dependency(required: get_option('python'))
has_python_package = package_python_dep.found()
if has_python_package
  package_python_dep = package_python_dep.as_system()
  python_package_dir = meson.current_build_dir()
  subdir('quell')
endif
