python_test_env = {
  'PYTHONPATH': python_package_dir,
  'PYTHONDONTWRITEBYTECODE': '1',
  'XDG_DATA_HOME': meson.current_build_dir(),  # has no presets
}
if has_cli
  python_test_env += {'QUELL': quell_cli.full_path()}
endif

test('python', package_python,
  args: files('package_test.py'),
  env: python_test_env,
  depends: [python_module, has_cli ? quell_cli : []],
  suite: 'python',
  timeout: 300,
)
