#pragma once

#include <ladspa.h>

#include <array>
#include <vector>

#include "quell/settings.h"

namespace quell::ladspa {

// Hosts save and pass controls by position, so a new one goes at the end.
inline constexpr std::array kControls = {Setting::kMaxAttenuation, Setting::kEstimator,
                                         Setting::kBypass,         Setting::kKeepMusic,
                                         Setting::kLowCut,         Setting::kOutput};

// A plugin's ports, in this order: audio inputs, audio outputs, `latency`, `kControls`.
struct Ports {
  explicit Ports(int channels);

  std::vector<const char*> names;
  std::vector<LADSPA_PortDescriptor> descriptors;
  std::vector<LADSPA_PortRangeHint> hints;
};

// A host may put any number on a port. This is the nearest value that the setting takes, or its
// default for a NaN.
double SettingFromPort(Setting setting, LADSPA_Data value);

}  // namespace quell::ladspa
