shared_module('quell-training', 'frames.cc',
  dependencies: quell_internal_dep,
  gnu_symbol_visibility: 'inlineshidden',
  build_by_default: false,
)
