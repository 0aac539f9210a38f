# Offline code: never linked into the library or the plugin.
lab_deps = [
  # FFmpeg 5.1.
  dependency('libavformat', version: '>= 59.27', required: get_option('cli')),
  dependency('libavcodec', version: '>= 59.37', required: get_option('cli')),
  dependency('libavutil', version: '>= 57.28', required: get_option('cli')),
  dependency('libswresample', version: '>= 4.7', required: get_option('cli')),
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
  'audio/lag.cc',
  'audio/mixer.cc',
  'audio/recording.cc',
  'audio/resample.cc',
  'enhance.cc',
  'evaluate.cc',
  'file_cleaner.cc',
  'jobs.cc',
  'kernels.cc',
  'media/bit_rate.cc',
  'media/byte_stream.cc',
  'media/chunks.cc',
  'media/containers.cc',
  'media/converter.cc',
  'media/decoder.cc',
  'media/demuxer.cc',
  'media/encoder.cc',
  'media/encoding.cc',
  'media/ffmpeg.cc',
  'media/input_file.cc',
  'media/inventory.cc',
  'media/layouts.cc',
  'media/metadata.cc',
  'media/muxer.cc',
  'media/pcm_copy.cc',
  'media/pending_file.cc',
  'media/structure.cc',
  'media/tag_blocks.cc',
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
  'track_cleaner.cc',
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
