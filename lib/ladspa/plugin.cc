// The LADSPA plugins `quell_mono` and `quell_stereo`.
#include <ladspa.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <exception>
#include <limits>

#include "ports.h"
#include "quell/suppressor.h"

namespace quell::ladspa {
namespace {

template <int kChannels>
class Instance {
 public:
  explicit Instance(int rate) {
    suppressor_.Configure({.rate = rate, .channels = kChannels});
    applied_.fill(std::numeric_limits<LADSPA_Data>::quiet_NaN());
  }

  void Connect(unsigned long port, LADSPA_Data* data) noexcept {
    if (port < ports_.size()) ports_[port] = data;
  }

  void Activate() noexcept { suppressor_.Reset(); }

  void Run(std::size_t frames) noexcept {
    for (std::size_t index = 0; index < kControls.size(); ++index) {
      const LADSPA_Data* port = ports_[kFirstControl + index];
      if (port == nullptr || *port == applied_[index]) continue;
      applied_[index] = *port;
      suppressor_.TrySet(kControls[index], SettingFromPort(kControls[index], applied_[index]));
    }
    suppressor_.Process(InputBlock::Planar(&ports_[0], frames),
                        AudioBlock::Planar(&ports_[kChannels], frames));
    if (ports_[kLatency]) *ports_[kLatency] = static_cast<LADSPA_Data>(suppressor_.delay());
  }

 private:
  static constexpr std::size_t kLatency = 2 * kChannels;
  static constexpr std::size_t kFirstControl = kLatency + 1;

  Suppressor suppressor_;
  std::array<LADSPA_Data*, kFirstControl + kControls.size()> ports_{};
  std::array<LADSPA_Data, kControls.size()> applied_{};
};

template <int kChannels>
LADSPA_Handle Instantiate(const LADSPA_Descriptor* descriptor, unsigned long rate) {
  try {
    return new Instance<kChannels>(static_cast<int>(std::min<unsigned long>(rate, INT_MAX)));
  } catch (const std::exception& error) {
    // LADSPA cannot return a cause. PipeWire takes the failure from `errno`.
    std::fprintf(stderr, "%s: %s\n", descriptor->Label, error.what());
    errno = EINVAL;
    return nullptr;
  }
}

template <int kChannels>
const LADSPA_Descriptor* Descriptor(unsigned long id, const char* label, const char* name) {
  using Plugin = Instance<kChannels>;
  static const Ports ports(kChannels);
  static const LADSPA_Descriptor descriptor = {
      .UniqueID = id,
      .Label = label,
      .Properties = LADSPA_PROPERTY_HARD_RT_CAPABLE,
      .Name = name,
      .Maker = "The Quell authors",
      .Copyright = QUELL_PLUGIN_LICENSE,
      .PortCount = ports.names.size(),
      .PortDescriptors = ports.descriptors.data(),
      .PortNames = ports.names.data(),
      .PortRangeHints = ports.hints.data(),
      .ImplementationData = nullptr,
      .instantiate = Instantiate<kChannels>,
      .connect_port = [](LADSPA_Handle self, unsigned long port,
                         LADSPA_Data* data) { static_cast<Plugin*>(self)->Connect(port, data); },
      .activate = [](LADSPA_Handle self) { static_cast<Plugin*>(self)->Activate(); },
      .run = [](LADSPA_Handle self,
                unsigned long frames) { static_cast<Plugin*>(self)->Run(frames); },
      .run_adding = nullptr,
      .set_run_adding_gain = nullptr,
      .deactivate = nullptr,
      .cleanup = [](LADSPA_Handle self) { delete static_cast<Plugin*>(self); },
  };
  return &descriptor;
}

}  // namespace
}  // namespace quell::ladspa

extern "C" QUELL_API const LADSPA_Descriptor* ladspa_descriptor(unsigned long index) {
  using quell::ladspa::Descriptor;
  // "Qu" and the channel count. The IDs are not registered; hosts find plugins by file and label.
  if (index == 0) return Descriptor<1>(0x517501, "quell_mono", "Quell noise suppressor (mono)");
  if (index == 1) return Descriptor<2>(0x517502, "quell_stereo", "Quell noise suppressor (stereo)");
  return nullptr;
}
