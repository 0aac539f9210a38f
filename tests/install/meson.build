# `run` builds these outside the tree.
foreach source : ['from_c.c', 'from_cpp.cc']
  test(source, executable(source.underscorify(), source, dependencies: quell_dep, link_language: 'cpp'),
    suite: 'compatibility',
  )
endforeach

# Listed so that linters know its flags.
executable('static_plugin_c', 'static_plugin.c',
  dependencies: [gstquell_dep, quell_dep],
  build_by_default: false,
)
