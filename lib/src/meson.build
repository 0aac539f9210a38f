hwy_dep = dependency('libhwy', version: '>= 1.0.3', include_type: 'system')

if get_option('fft') == 'fftw'
  # The planner's lock is in the threads library, which pkg-config omits.
  fft_deps = [dependency('fftw3f', version: '>= 3.3.9'), cpp.find_library('fftw3f_threads')]
  # FFTW keeps pointers to that lock's functions, so `dlclose` must not unload them.
  fft_deps += declare_dependency(link_args: '-Wl,-z,nodelete')
else
  fft_deps = [dependency('kissfft-float')]
endif

core_sources = files(
  'c_api.cc',
  'denoise/classical.cc',
  'denoise/denoiser.cc',
  'denoise/learned.cc',
  'denoise/link.cc',
  'denoise/meter.cc',
  'denoise/voice_detector.cc',
  'estimators/imcra.cc',
  'estimators/mcra.cc',
  'estimators/minimum_statistics.cc',
  'estimators/mmse.cc',
  'estimators/regional.cc',
  'estimators/regional_calibration.cc',
  'estimators/spp_mmse.cc',
  'estimators/table.cc',
  'gain/cepstral_snr.cc',
  'gain/gain_chain.cc',
  'gain/gain_rules.cc',
  'gain/omlsa.cc',
  'gain/prior_snr.cc',
  'network/bands.cc',
  'network/features.cc',
  'network/fine_features.cc',
  'network/model.cc',
  'network/network.cc',
  'settings/estimator_defaults.cc',
  'settings/key_file_editor.cc',
  'settings/preset_file.cc',
  'settings/presets.cc',
  'settings/settings.cc',
  'settings/table.cc',
  'settings/tuning.cc',
  'spectral/fft_' + get_option('fft') + '.cc',
  'spectral/framing.cc',
  'spectral/real_fft.cc',
  'spectral/stft.cc',
  'stream/dc_offset.cc',
  'stream/engine.cc',
  'stream/sample_io.cc',
  'suppressor.cc',
)

configure_file(input: 'version.h.in', output: 'version.h',
  configuration: {'VERSION': meson.project_version()},
)

# The shipped presets are compiled in, so that they work wherever the library is. The installed
# copy is for people to read, and for programs that look into GStreamer's preset folder.
shipped_presets = 'settings/GstNoiseSuppress.prs'
configure_file(input: 'settings/shipped_presets.h.in', output: 'shipped_presets.h',
  configuration: {'PRESETS': import('fs').read(shipped_presets)},
)
install_data(shipped_presets, install_dir: get_option('datadir') / 'gstreamer-1.0' / 'presets')

# Kernels hold vectors in classes and use operators, which scalable vectors do not allow.
# SSSE3 would serve only processors from before 2011.
core_args = [
  '-DHWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)',
  cpp.get_supported_arguments('-Wno-psabi'),
]
if get_option('debug') or get_option('b_sanitize') != 'none'
  core_args += '-DQUELL_CHECKS'
endif
public_include = include_directories('../include')
core_deps = [hwy_dep, fft_deps, glib_dep, threads_dep]

models = []
foreach name : ['learned', 'deep']
  models += custom_target(name + '-model',
    input: 'network' / name + '.model',
    output: name + '_model.cc',
    command: [find_program('network/embed.py'), '@INPUT@', '@OUTPUT@'],
  )
endforeach

core = static_library('quell-core', core_sources, models,
  include_directories: public_include,
  dependencies: core_deps,
  cpp_args: core_args,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)

libquell = library('quell',
  link_whole: core,
  dependencies: core_deps,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'libquell.map',
  link_depends: 'libquell.map',
  soversion: abi_version,
  install: true,
)

install_subdir('../include/quell', install_dir: get_option('includedir'))
cpp_runtime = ['-lstdc++', '-lm']  # for C programs that link the static library
pkgconfig.generate(libquell,
  name: 'Quell',
  filebase: 'quell',
  description: 'Noise suppression for speech',
  libraries: get_option('default_library') == 'static' ? cpp_runtime : [],
  libraries_private: cpp_runtime,
)

quell_dep = declare_dependency(link_with: libquell, include_directories: public_include)
meson.override_dependency('quell', quell_dep)

# The stages themselves, for the lab, the trainer and the tests.
quell_internal_dep = declare_dependency(
  link_with: core,
  include_directories: [public_include, include_directories('.')],
  compile_args: core_args,
  dependencies: core_deps,
)
