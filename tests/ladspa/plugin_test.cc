// The plugin as a host sees it.
#include <dlfcn.h>
#include <gmock/gmock.h>
#include <ladspa.h>

#include <map>
#include <string>

#include "unit/streams.h"

namespace quell::test {
namespace {

const LADSPA_Descriptor* Descriptor(unsigned long index) {
  static void* const library = dlopen(QUELL_LADSPA_PLUGIN, RTLD_NOW);
  return reinterpret_cast<LADSPA_Descriptor_Function>(dlsym(library, "ladspa_descriptor"))(index);
}

// As ladspa.h tells hosts to find it.
float DefaultOf(const LADSPA_PortRangeHint& hint) {
  switch (hint.HintDescriptor & LADSPA_HINT_DEFAULT_MASK) {
    case LADSPA_HINT_DEFAULT_MINIMUM:
      return hint.LowerBound;
    case LADSPA_HINT_DEFAULT_LOW:
      return 0.75F * hint.LowerBound + 0.25F * hint.UpperBound;
    case LADSPA_HINT_DEFAULT_0:
      return 0;
    case LADSPA_HINT_DEFAULT_1:
      return 1;
    default:
      return std::nanf("");
  }
}

class Host {
 public:
  Host(int rate, int channels)
      : plugin_(Descriptor(channels - 1)), handle_(plugin_->instantiate(plugin_, rate)) {
    for (unsigned long port = 0; port < plugin_->PortCount; ++port) {
      const LADSPA_PortDescriptor kind = plugin_->PortDescriptors[port];
      if (LADSPA_IS_PORT_AUDIO(kind)) {
        (LADSPA_IS_PORT_INPUT(kind) ? inputs_ : outputs_).push_back(port);
      } else {
        float& value = controls[plugin_->PortNames[port]];
        value = DefaultOf(plugin_->PortRangeHints[port]);
        plugin_->connect_port(handle_, port, &value);
      }
    }
    Activate();
  }
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host() { plugin_->cleanup(handle_); }

  void Activate() { plugin_->activate(handle_); }

  // In blocks of random sizes.
  std::vector<Signal> Run(std::vector<Signal> input, bool in_place = false) {
    std::vector<Signal> separate(input.size(), Signal(input[0].size()));
    std::vector<Signal>& output = in_place ? input : separate;
    for (std::size_t done = 0; done < input[0].size();) {
      const std::size_t frames = std::min<std::size_t>(random_() % 700, input[0].size() - done);
      for (std::size_t channel = 0; channel < input.size(); ++channel) {
        plugin_->connect_port(handle_, inputs_[channel], &input[channel][done]);
        plugin_->connect_port(handle_, outputs_[channel], &output[channel][done]);
      }
      plugin_->run(handle_, frames);
      done += frames;
    }
    return output;
  }

  std::map<std::string, float> controls;

 private:
  const LADSPA_Descriptor* plugin_;
  LADSPA_Handle handle_;
  std::vector<unsigned long> inputs_;
  std::vector<unsigned long> outputs_;
  std::mt19937 random_{1};
};

Signal Noisy(int rate, unsigned seed = 1) {
  return Add(WhiteNoise(0.3, rate, -35, seed), Speech(0.3, rate, -22, seed));
}

Signal ThroughLibrary(const Signal& input, int rate, const Settings& settings, int channels = 1) {
  Suppressor suppressor(settings);
  suppressor.Configure({rate, channels});
  return Feed(suppressor, input, channels);
}

TEST(Ladspa, HasAMonoAndAStereoPluginForHardRealTime) {
  EXPECT_STREQ(Descriptor(0)->Label, "quell_mono");
  EXPECT_STREQ(Descriptor(1)->Label, "quell_stereo");
  EXPECT_EQ(Descriptor(2), nullptr);
  EXPECT_NE(Descriptor(0)->UniqueID, Descriptor(1)->UniqueID);
  EXPECT_EQ(Descriptor(1)->Properties, LADSPA_PROPERTY_HARD_RT_CAPABLE);
}

TEST(Ladspa, GivesTheLibrarysSamplesAndDelayAtAnyRateAndBlockSizeInPlaceOrNot) {
  for (const int rate : {8000, 11025, 44100, 48000, 192000}) {
    for (const bool in_place : {false, true}) {
      const Signal left = Noisy(rate);
      const Signal right = Noisy(rate, 2);
      EXPECT_EQ(Host(rate, 1).Run({left}, in_place)[0], ThroughLibrary(left, rate, {}));
      Host stereo(rate, 2);
      const std::vector<Signal> output = stereo.Run({left, right}, in_place);
      EXPECT_EQ(Stereo(output[0], output[1]), ThroughLibrary(Stereo(left, right), rate, {}, 2));

      Suppressor suppressor;
      suppressor.Configure({rate, 2});
      EXPECT_EQ(stereo.controls.at("latency"), suppressor.delay());
    }
  }
}

TEST(Ladspa, EachControlIsTheSettingOfItsNameWithItsDefault) {
  const Signal input = Noisy(16000);
  const auto defaults = Host(16000, 1).controls;
  for (const auto& [name, initial] : defaults) {
    if (name == "latency") continue;
    const SettingInfo& setting = Describe(name);
    EXPECT_EQ(initial, setting.default_value) << name;
    // Out of range, a control has the nearest value that the setting takes.
    for (const auto& [sent, meant] : {std::pair{setting.max, setting.max},
                                      {setting.max + 40, setting.max},
                                      {setting.min - 1, setting.min},
                                      {std::nan(""), setting.default_value}}) {
      Host host(16000, 1);
      host.controls[name] = static_cast<float>(sent);
      EXPECT_EQ(host.Run({input})[0],
                ThroughLibrary(input, 16000, Settings().Set(setting.id, meant)))
          << name << " = " << sent;
    }
  }
}

TEST(Ladspa, FollowsAControlWhileItRunsAndStartsAfreshWhenActivated) {
  const Signal input = Noisy(16000);
  Host host(16000, 1);
  const Signal first = host.Run({input})[0];
  host.controls["bypass"] = 0.5;
  EXPECT_EQ(Slice(host.Run({input})[0], 16000, 0.12, 0.3), Slice(input, 16000, 0.1, 0.28));
  host.controls["bypass"] = 0;
  host.Activate();
  EXPECT_EQ(host.Run({input})[0], first);
}

TEST(Ladspa, RefusesARateThatTheLibraryLacksAndSaysWhy) {
  testing::internal::CaptureStderr();
  EXPECT_EQ(Descriptor(0)->instantiate(Descriptor(0), 4000), nullptr);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("not 4000"));
}

}  // namespace
}  // namespace quell::test
