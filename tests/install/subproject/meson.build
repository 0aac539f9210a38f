project('outside', 'c')

quell_dep = dependency('quell', fallback: 'quell',
  default_options: ['default_library=static', 'cli=disabled', 'tests=disabled'])

test('library', executable('from_c', '../from_c.c', dependencies: quell_dep))
test('plugin', executable('plugin', '../static_plugin.c', dependencies: dependency('gstquell')))
