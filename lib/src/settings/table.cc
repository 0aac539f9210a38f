// The one list of settings. Properties, options, presets and the reference page come from it.
#include <string>

#include "quell/settings.h"

namespace quell {
namespace {

constexpr Choice kEstimators[] = {
    {"learned", "Small recurrent network: also removes babble, keys and clatter"},
    {"regional", "Regional statistics (Li et al. 2016): follows changing noise quickly"},
    {"imcra", "Improved minima-controlled recursive averaging (Cohen 2003)"},
    {"mcra", "Minima-controlled recursive averaging (Cohen and Berdugo 2002)"},
    {"minimum-statistics", "Minimum statistics (Martin 2001)"},
    {"mmse", "MMSE noise tracker with safety net (Hendriks et al. 2010)"},
    {"spp-mmse", "MMSE tracker with speech presence probability (Gerkmann and Hendriks 2012)"},
    {"deep", "Larger network that also reads single bins: the best sound, for more CPU time"},
};

constexpr Choice kGainRules[] = {
    {"auto", "The best for the chosen estimator"},
    {"lsa", "MMSE log-spectral amplitude (Ephraim and Malah 1985)"},
    {"omlsa", "Optimally modified log-spectral amplitude (Cohen and Berdugo 2001)"},
    {"stsa", "MMSE short-time spectral amplitude (Ephraim and Malah 1984)"},
    {"wiener", "Wiener filter"},
    {"subtraction", "Spectral over-subtraction (Berouti et al. 1979)"},
};

constexpr Choice kSnrEstimators[] = {
    {"auto", "A network's own; decision-directed for the others"},
    {"decision-directed", "Decision-directed (Ephraim and Malah 1984)"},
    {"cepstral", "Temporal cepstrum smoothing (Breithaupt et al. 2008)"},
};

constexpr Choice kOutputs[] = {
    {"speech", "The cleaned audio"},
    {"noise", "What was removed"},
};

struct Range {
  double min;
  double max;
  const char* unit = "";
};

constexpr SettingInfo Number(Setting id, const char* name, const char* title, Range range,
                             double default_value, const char* description) {
  return {id,        name,          title,      SettingType::kNumber, range.min,
          range.max, default_value, range.unit, description,          {}};
}

constexpr SettingInfo Switch(Setting id, const char* name, const char* title, bool default_value,
                             const char* description) {
  return {id, name,        title, SettingType::kBoolean, 0, 1, default_value ? 1.0 : 0.0,
          "", description, {}};
}

constexpr SettingInfo OneOf(Setting id, const char* name, const char* title,
                            std::span<const Choice> choices, const char* description) {
  const auto last = static_cast<double>(choices.size() - 1);
  return {id, name, title, SettingType::kChoice, 0, last, 0, "", description, choices};
}

constexpr Range kSmoothing = {0, 0.999};

constexpr std::array<SettingInfo, kSettingCount> kSettings = {
    OneOf(Setting::kEstimator, "estimator", "Noise estimator", kEstimators,
          "How the noise is tracked"),
    OneOf(Setting::kGainRule, "gain-rule", "Gain rule", kGainRules,
          "How a signal-to-noise ratio becomes a gain"),
    OneOf(Setting::kSnrEstimator, "snr-estimator", "SNR estimator", kSnrEstimators,
          "How the a priori signal-to-noise ratio is estimated"),
    Number(Setting::kMaxAttenuation, "max-attenuation", "Maximum attenuation", {0, 60, "dB"}, 25,
           "Strength: the most that noise is lowered, in dB. 0 leaves the audio as it is"),
    Number(Setting::kNoiseSmoothing, "noise-smoothing", "Noise smoothing", kSmoothing, 0,
           "Higher gives a steadier noise estimate that follows changes more slowly. 0 is the "
           "estimator's best. Ignored by minimum-statistics"),
    Number(Setting::kSpectrumSmoothing, "spectrum-smoothing", "Spectrum smoothing", kSmoothing, 0,
           "Smoothing of the spectrum in which the estimator looks for speech. 0 is the "
           "estimator's best. Ignored by learned, deep, mmse and spp-mmse"),
    Number(Setting::kSnrSmoothing, "snr-smoothing", "SNR smoothing", kSmoothing, 0,
           "Higher gives steadier gains with less warble, and softer onsets. 0 is the "
           "estimator's best. Ignored by cepstral smoothing and by subtraction"),
    Number(Setting::kImcraBias, "imcra-bias", "IMCRA bias", {0, 10}, 0,
           "B_min, the ratio of the noise to its tracked minimum. 0 is the best. Ignored by all "
           "estimators but imcra"),
    Number(Setting::kImcraThreshold, "imcra-threshold", "IMCRA threshold", {0, 10}, 0,
           "zeta_0, the smoothed SNR above which a bin holds speech. 0 is the best. Ignored by "
           "all estimators but imcra"),
    Number(Setting::kRegionalLow, "regional-low", "Regional low threshold", {0, 100}, 0,
           "delta_1, the feature distance below which a bin holds only noise. 0 is the best. "
           "Ignored by all estimators but regional"),
    Number(Setting::kRegionalHigh, "regional-high", "Regional high threshold", {0, 100}, 0,
           "delta_2, the feature distance above which a bin holds speech; at or below "
           "regional-low, the decision is a hard one there. 0 is the best. Ignored by all "
           "estimators but regional"),
    Number(Setting::kNoiseOffset, "noise-offset", "Noise offset", {-12, 12, "dB"}, 0,
           "Added to the noise level that the gain rule sees, in dB. Higher removes more noise, "
           "and more speech"),
    Number(Setting::kLowCut, "low-cut", "Low cut", {0, 300, "Hz"}, 60,
           "All below this frequency, in Hz, counts as noise and is lowered by max-attenuation. "
           "A DC offset is removed in full. 0 is off"),
    Number(Setting::kLatency, "latency", "Latency", {8, 32, "ms"}, 20,
           "The most that a sample is held, in ms; rounded down to 8, 16, 20 or 32"),
    Switch(Setting::kLinkChannels, "link-channels", "Link channels", true,
           "Let channels share gains as far as they carry the same sound, which keeps the stereo "
           "image"),
    Switch(Setting::kFreeze, "freeze", "Freeze", false,
           "Hold the noise estimate: remove only the noise heard so far"),
    Switch(Setting::kBypass, "bypass", "Bypass", false,
           "Pass the input on unchanged, at the same delay. Tracking and meters go on"),
    OneOf(Setting::kOutput, "output", "Output", kOutputs,
          "Whether to put out the speech or what was removed from it"),
    Switch(Setting::kKeepMusic, "keep-music", "Keep music", false,
           "Let music through, and lower only steady noise under it. Ignored by the classical "
           "estimators"),
};
static_assert(kSettingCount <= Settings::kCapacity, "a larger `Settings` needs a new soname");

constexpr bool InEnumOrder() {
  for (std::size_t index = 0; index < kSettings.size(); ++index) {
    if (static_cast<std::size_t>(kSettings[index].id) != index) return false;
  }
  return true;
}
static_assert(InEnumOrder());

}  // namespace

std::span<const SettingInfo> AllSettings() noexcept { return kSettings; }

const SettingInfo& Describe(Setting setting) noexcept {
  return kSettings[static_cast<std::size_t>(setting)];
}

const SettingInfo& Describe(std::string_view name) {
  for (const SettingInfo& info : kSettings) {
    if (name == info.name) return info;
  }
  throw Error(Status::kUnknownSetting, "there is no setting named '" + std::string(name) + "'");
}

}  // namespace quell
