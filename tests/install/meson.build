# `run` builds these outside the tree. They are listed here so that linters know their flags.
foreach source : ['from_c.c', 'from_cpp.cc', 'static_plugin.c']
  executable(source.underscorify(), source,
    dependencies: [gstquell_dep, quell_dep],
    build_by_default: false,
  )
endforeach
