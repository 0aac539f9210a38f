#include "quell/presets.h"

#include <glib.h>
#include <gtest/gtest.h>

#include <fstream>
#include <random>
#include <thread>

namespace quell {
namespace {

namespace fs = std::filesystem;

class Presets : public testing::Test {
 protected:
  void TearDown() override {
    fs::remove_all(folder_);
    fs::remove(UserPresetFile());
    g_unsetenv("GST_PRESET_PATH");
  }

  void Write(const std::string& text) const { std::ofstream(file_, std::ios::binary) << text; }
  std::string Text() const {
    std::ifstream stream(file_, std::ios::binary);
    return {std::istreambuf_iterator<char>(stream), {}};
  }
  static Settings Attenuating(double db) { return Settings().Set(Setting::kMaxAttenuation, db); }

  template <typename Call>
  static void ExpectRefusal(const Call& call, std::initializer_list<std::string> words) {
    try {
      call();
      ADD_FAILURE() << "accepted, though " << *words.begin() << " is wrong";
    } catch (const Error& error) {
      EXPECT_EQ(error.status(), Status::kBadPreset);
      for (const std::string& word : words) {
        EXPECT_NE(std::string(error.what()).find(word), std::string::npos) << error.what();
      }
    }
  }

  std::string folder_ = fs::temp_directory_path() / "quell présets XXXXXX";
  fs::path file_ = fs::path(g_mkdtemp(folder_.data())) / "GstNoiseSuppress.prs";
};

TEST_F(Presets, EveryShippedOneLoadsAndSaysWhatItIsFor) {
  ASSERT_GE(ListPresets().size(), 8U);
  for (const Preset& preset : ListPresets()) {
    EXPECT_NO_THROW(LoadPreset(preset.name)) << preset.name;
    EXPECT_FALSE(preset.comment.empty()) << preset.name;
  }
  EXPECT_EQ(LoadPreset("jeon-car").Get(Setting::kImcraBias), 1.122);
}

TEST_F(Presets, AnySettingsComeBackExactly) {
  std::mt19937 random(1);
  for (int round = 0; round < 30; ++round) {
    Settings settings;
    for (const SettingInfo& info : AllSettings()) {
      const double value = std::uniform_real_distribution(info.min, info.max)(random);
      settings.Set(info.id, info.type == SettingType::kNumber ? value : std::round(value));
    }
    const std::string name = "salle é" + std::to_string(round % 4);
    SavePreset({name, "two\nlines"}, settings, file_);
    EXPECT_EQ(LoadPreset(name, file_), settings);
  }
  EXPECT_EQ(ListPresets(file_).size(), ListPresets().size() + 4);
}

TEST_F(Presets, AFileEditedByHandLoads) {
  Write(
      "\xEF\xBB\xBF# mine\r\n\r\n[room]  \r\n  estimator = mcra \r\n# a note\r\n"
      "max-attenuation\t=\t12.5  # enough\r\nfreeze=true");
  EXPECT_EQ(
      LoadPreset("room", file_),
      Attenuating(12.5).Set(Setting::kEstimator, Estimator::kMcra).Set(Setting::kFreeze, true));
}

// As GStreamer's own code would store it, with the element's other properties.
TEST_F(Presets, AFileWithTheElementsOwnPropertiesLoads) {
  Write(
      "[_presets_]\nelement-name=GstNoiseSuppress\nversion=0.1.0\n\n[room]\n_meta/comment=Mine\n"
      "name=noisesuppress0\nparent=NULL\nqos=false\npreset-file=\naudio-level-meta=false\n"
      "post-messages=false\ninterval=100000000\nestimator=imcra\ngain-rule=omlsa\n"
      "snr-estimator=cepstral\nmax-attenuation=17\nnoise-smoothing=0.90000000000000002\n"
      "spectrum-smoothing=0\nsnr-smoothing=0.96\nimcra-bias=1.5\nimcra-threshold=1.4\n"
      "regional-low=0\nregional-high=0\nnoise-offset=-1\nlow-cut=80\nlatency=32\n"
      "link-channels=false\nfreeze=false\nbypass=false\noutput=noise\n");
  const Settings settings = LoadPreset("room", file_);
  EXPECT_EQ(settings.Get(Setting::kNoiseSmoothing), 0.9);
  EXPECT_EQ(settings.Get<GainRule>(Setting::kGainRule), GainRule::kOmlsa);
  EXPECT_EQ(settings.Get<Output>(Setting::kOutput), Output::kNoise);
}

TEST_F(Presets, WhatIsWrongIsNamed) {
  const auto load = [&] { LoadPreset("room", file_); };
  ExpectRefusal(load, {file_, "no such"});
  Write("[room]\nlow-cut=80\nstrength=3\n");
  ExpectRefusal(load, {"strength", "room", file_});
  Write("[room]\nmax-attenuation=99\n");
  ExpectRefusal(load, {"max-attenuation", "99", "60"});
  Write("[room]\nnoise-smoothing=0,9\n");
  ExpectRefusal(load, {"0,9", "noise-smoothing"});
  Write("[room]\nlow-cut 80\n");
  ExpectRefusal(load, {"low-cut 80", file_});
  Write("[_presets_]\nelement-name=GstFreeverb\n[room]\n");
  ExpectRefusal(load, {"GstFreeverb"});
  Write(std::string("\xFF\xFE[\0r\0]\0", 8));
  ExpectRefusal(load, {"UTF-8"});
  Write("[hall]\n");
  ExpectRefusal(load, {"room", "hall", "li-2016"});
  for (const char* name : {"", "_presets_", "a]b", "a\nb"}) {
    ExpectRefusal([&] { SavePreset({name, ""}, {}, file_); }, {"cannot name"});
  }
}

TEST_F(Presets, EditingKeepsOtherPresetsAndTheirComments) {
  Write("[a]\nlow-cut=10\nstale=1\n\n# about b\n[b]\nmax-attenuation=3\n");
  SavePreset({"a", ""}, Attenuating(7), file_);
  EXPECT_EQ(LoadPreset("a", file_), Attenuating(7));
  DeletePreset("a", file_);
  ExpectRefusal([&] { DeletePreset("a", file_); }, {"no preset 'a'"});
  EXPECT_EQ(LoadPreset("b", file_), Attenuating(3));
  EXPECT_NE(Text().find("# about b"), std::string::npos) << Text();
}

TEST_F(Presets, AFileThatCannotBeReadIsNotOverwritten) {
  Write("my shopping list\n");
  ExpectRefusal([&] { SavePreset({"a", ""}, {}, file_); }, {file_});
  EXPECT_EQ(Text(), "my shopping list\n");
}

TEST_F(Presets, WritersAtTheSameTimeLoseNothing) {
  const auto save_ten = [&](const std::string& prefix) {
    for (int i = 0; i < 10; ++i) SavePreset({prefix + std::to_string(i), ""}, {}, file_);
  };
  std::thread other(save_ten, "a");
  save_ten("b");
  other.join();
  EXPECT_EQ(ListPresets(file_).size(), ListPresets().size() + 20);
}

TEST_F(Presets, TheUsersWinOverTheSearchPathsAndThoseOverTheShipped) {
  SavePreset({"gentle", ""}, Attenuating(1), file_);
  g_setenv("GST_PRESET_PATH", (":/nowhere:" + folder_).c_str(), TRUE);
  EXPECT_EQ(LoadPreset("gentle"), Attenuating(1));
  SavePreset({"gentle", ""}, Attenuating(2));
  EXPECT_EQ(LoadPreset("gentle"), Attenuating(2));
  EXPECT_EQ(LoadPreset("gentle", file_), Attenuating(1));
}

TEST_F(Presets, ADamagedUsersFileAffectsOnlyItsOwnPresets) {
  const Settings voip = LoadPreset("voip");
  const std::size_t shipped = ListPresets().size();
  fs::create_directories(UserPresetFile().parent_path());
  std::ofstream(UserPresetFile()) << "[gentle]\nlow-cut 80\n[mine]\nlow-cut=1\n";
  EXPECT_EQ(LoadPreset("voip"), voip);
  EXPECT_EQ(ListPresets().size(), shipped + 1);
  for (const char* name : {"gentle", "mine", "absent"}) {
    ExpectRefusal([&] { LoadPreset(name); }, {"low-cut 80", UserPresetFile()});
  }
}

TEST_F(Presets, SavingAgainKeepsThePlaceTheCommentsAndTheLineEndings) {
  for (const char* ending : {"\n", "\r\n"}) {
    const auto lines = [ending](const std::string& text) {
      g_autoptr(GString) converted = g_string_new(text.c_str());
      g_string_replace(converted, "\n", ending, 0);
      return std::string(converted->str);
    };
    const auto start = [&](const std::string& db) {
      return lines("# about a\n[a]\n# the fan\nmax-attenuation = " + db +
                   "  # enough\n_meta/by=me\n");
    };
    const std::string rest = lines("\n# about b\n[b]\nlow-cut = 3\n");
    Write(start("12") + rest);
    SavePreset({"a", ""}, Attenuating(7), file_);
    EXPECT_EQ(LoadPreset("a", file_), Attenuating(7));
    EXPECT_TRUE(Text().starts_with(start("7"))) << Text();
    EXPECT_NE(Text().find(rest), std::string::npos) << Text();
  }
}

TEST_F(Presets, AutoIsSavedAsSuchUnlessResolvedFirst) {
  const Settings imcra = Settings().Set(Setting::kEstimator, Estimator::kImcra);
  SavePreset({"following", ""}, imcra, file_);
  SavePreset({"fixed", ""}, imcra.Resolved(), file_);
  EXPECT_EQ(LoadPreset("following", file_).Text(Setting::kGainRule), "auto");
  EXPECT_EQ(LoadPreset("fixed", file_).Text(Setting::kGainRule), "lsa");
}

TEST_F(Presets, BroadcastKeepsMusic) {
  EXPECT_TRUE(LoadPreset("broadcast").Get<bool>(Setting::kKeepMusic));
}

}  // namespace
}  // namespace quell
