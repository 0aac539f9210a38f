# Offline code: never linked into the library or the plugin.
lab_deps = [
  dependency('sndfile', version: '>= 1.1', required: get_option('cli')),
  dependency('cairo', required: get_option('cli')),
  dependency('nlopt', required: get_option('cli')),
]
quell_lab_dep = dependency('', required: false)
foreach dep : lab_deps
  if not dep.found()
    subdir_done()
  endif
endforeach

lab_include = include_directories('..')
lab = static_library('quell-lab',
  'audio/folder.cc',
  'audio/mixer.cc',
  'audio/pending_file.cc',
  'audio/reader.cc',
  'audio/resample.cc',
  'audio/writer.cc',
  'enhance.cc',
  'evaluate.cc',
  'jobs.cc',
  'kernels.cc',
  'metrics/distances.cc',
  'metrics/fidelity.cc',
  'metrics/filter_bank.cc',
  'metrics/scorer.cc',
  'metrics/scores.cc',
  'metrics/stoi.cc',
  'papers/jeon.cc',
  'papers/li.cc',
  'papers/material.cc',
  'plot/figure.cc',
  'plot/panels.cc',
  'search/fast.cc',
  'search/landscape.cc',
  'search/objective.cc',
  'search/parameters.cc',
  'search/search.cc',
  'suppress.cc',
  'tune.cc',
  include_directories: lab_include,
  implicit_include_directories: false,
  dependencies: [quell_internal_dep, lab_deps],
)

quell_lab_dep = declare_dependency(
  link_with: lab,
  include_directories: lab_include,
  dependencies: [quell_internal_dep, lab_deps],
)
