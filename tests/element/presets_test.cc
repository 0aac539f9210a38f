// The GstPreset interface.

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <thread>

#include "element/harness.h"
#include "quell/presets.h"

namespace quell::test {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> Take(gchar** list) {
  g_auto(GStrv) owner = list;
  return {owner, owner + g_strv_length(owner)};
}

class Presets : public testing::Test {
 protected:
  ~Presets() override { fs::remove_all(folder_); }

  std::string Write(const fs::path& name, const std::string& presets) const {
    const fs::path file = folder_ / name;
    fs::create_directories(file.parent_path());
    const std::string text = "[_presets_]\nelement-name=GstNoiseSuppress\nversion=0.1\n" + presets;
    EXPECT_TRUE(g_file_set_contents(file.c_str(), text.c_str(), -1, nullptr));
    return file;
  }
  bool IsListed(const std::string& name) const {
    const auto names = Take(gst_preset_get_preset_names(preset_));
    return std::count(names.begin(), names.end(), name) == 1;
  }
  std::string Comment(const char* name) const {
    g_autofree gchar* comment = nullptr;
    EXPECT_TRUE(gst_preset_get_meta(preset_, name, "comment", &comment));
    return comment ? comment : "";
  }

  const fs::path folder_ = UserPresetFile().parent_path();
  Harness harness_;
  GstPreset* preset_ = GST_PRESET(harness_.element());
};

TEST_F(Presets, ThatAreBuiltInAllLoad) {
  EXPECT_TRUE(IsListed("li-2016"));
  for (const std::string& name : Take(gst_preset_get_preset_names(preset_))) {
    ASSERT_TRUE(gst_preset_load_preset(preset_, name.c_str())) << name;
    EXPECT_NE(Comment(name.c_str()), "");
    for (const SettingInfo& setting : AllSettings()) {
      EXPECT_EQ(harness_.Number(setting.name), LoadPreset(name).Get(setting.id)) << name;
    }
  }
}

TEST_F(Presets, HoldTheSettingsAndNoOtherProperty) {
  const auto names = Take(gst_preset_get_property_names(preset_));
  ASSERT_EQ(names.size(), AllSettings().size());
  for (const std::string& name : names) EXPECT_NO_THROW(Describe(name));
}

TEST_F(Presets, LoadFromAFileNamedAnywhereInALaunchLine) {
  const std::string file = "preset-file=" + Write("room.prs", "[room]\nlow-cut=123\n");
  EXPECT_EQ(Harness(file + " @preset=room").Number("low-cut"), 123);
  EXPECT_EQ(Harness("@preset=room " + file).Number("low-cut"), 123);
}

TEST_F(Presets, LoadWhilePlayingAndNotifyOfWhatChanged) {
  harness_.Set("preset-file", Write("room.prs", "[quick]\nlatency=8\nfreeze=false\n"));
  harness_.Push(Noise(1000));
  std::string notified;
  const auto note = +[](GObject*, GParamSpec* spec, std::string* names) {
    *names += std::string(spec->name) + " ";
  };
  const gulong handler = g_signal_connect(preset_, "notify", G_CALLBACK(note), &notified);
  ASSERT_TRUE(gst_preset_load_preset(preset_, "quick"));
  g_signal_handler_disconnect(preset_, handler);
  EXPECT_EQ(notified, "latency ");
  harness_.Push(Noise(1000));
  EXPECT_LE(harness_.Latency(), 8 * GST_MSECOND);
  EXPECT_EQ(harness_.Finish().size(), 2000);
}

TEST_F(Presets, LeaveAloneWhatTheApplicationSetAndTheyDoNotList) {
  const Harness launched("@preset=voip max-attenuation=6");
  EXPECT_EQ(launched.Number("max-attenuation"), 6);
  EXPECT_EQ(launched.Number("low-cut"), 100);
}

TEST_F(Presets, LeaveNothingOfTheOneBefore) {
  harness_.Set("max-attenuation", "6");
  ASSERT_TRUE(gst_preset_load_preset(preset_, "li-2016"));
  EXPECT_EQ(harness_.Number("max-attenuation"), 60);
  ASSERT_TRUE(gst_preset_load_preset(preset_, "voip"));
  EXPECT_EQ(harness_.Number("max-attenuation"), 6);
  EXPECT_EQ(harness_.Number("snr-smoothing"), 0);
}

TEST_F(Presets, DoNotUndoWhatAnotherThreadSetsMeanwhile) {
  const std::jthread loader([this](const std::stop_token& stop) {
    while (!stop.stop_requested()) gst_preset_load_preset(preset_, "voip");
  });
  for (int value = 1; value <= 20; ++value) {
    harness_.Set("max-attenuation", std::to_string(value));
    // A lost value stays lost, however long this waits.
    const gint64 deadline = g_get_monotonic_time() + 10 * G_TIME_SPAN_SECOND;
    do {
      g_usleep(1000);
      ASSERT_LT(g_get_monotonic_time(), deadline);
    } while (harness_.Number("max-attenuation") != value);
  }
}

TEST_F(Presets, ThatAreBadChangeNothingAndNameTheCause) {
  harness_.Set("preset-file", Write("bad.prs",
                                    "[range]\nlow-cut=1\nmax-attenuation=99\n"
                                    "[key]\nlow-cut=1\nloudness=3\n"));
  harness_.Set("low-cut", "77");
  for (const auto& [name, cause] :
       {std::pair{"range", "max-attenuation"}, {"key", "loudness"}, {"absent", "absent"}}) {
    EXPECT_FALSE(gst_preset_load_preset(preset_, name));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, cause, harness_.TakeComplaint());
    EXPECT_EQ(harness_.Number("low-cut"), 77);
  }
}

TEST_F(Presets, AreSavedRenamedAndDeleted) {
  for (const fs::path& file : {UserPresetFile(), folder_ / "new.prs"}) {
    if (file != UserPresetFile()) harness_.Set("preset-file", file);
    harness_.Set("low-cut", "111");
    ASSERT_TRUE(gst_preset_save_preset(preset_, "mine"));
    ASSERT_TRUE(gst_preset_set_meta(preset_, "mine", "comment", "My room"));
    harness_.Set("low-cut", "112");
    ASSERT_TRUE(gst_preset_save_preset(preset_, "mine"));
    EXPECT_EQ(LoadPreset("mine", file).Get(Setting::kLowCut), 112);

    EXPECT_FALSE(gst_preset_rename_preset(preset_, "mine", "[no name]"));
    ASSERT_TRUE(gst_preset_rename_preset(preset_, "mine", "ours"));
    EXPECT_FALSE(IsListed("mine"));
    EXPECT_EQ(Comment("ours"), "My room");
    EXPECT_EQ(LoadPreset("ours", file).Get(Setting::kLowCut), 112);

    ASSERT_TRUE(gst_preset_delete_preset(preset_, "ours"));
    EXPECT_FALSE(IsListed("ours"));
  }
}

TEST_F(Presets, AreRenamedInPlaceAndNeverOverAnother) {
  const std::string file = Write("rooms.prs", "[a]\n# fan\nlow-cut = 1\n[b]\nlow-cut=2\n");
  harness_.Set("preset-file", file);
  EXPECT_FALSE(gst_preset_rename_preset(preset_, "a", "b"));
  EXPECT_FALSE(gst_preset_rename_preset(preset_, "a", "[no name]"));
  EXPECT_TRUE(gst_preset_rename_preset(preset_, "a", "c"));
  g_autofree gchar* text = nullptr;
  ASSERT_TRUE(g_file_get_contents(file.c_str(), &text, nullptr, nullptr));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "\n[c]\n# fan\nlow-cut = 1\n[b]\nlow-cut=2\n", text);
}

TEST_F(Presets, ThatDoNotExistHaveNoMeta) {
  gchar* comment = nullptr;
  EXPECT_FALSE(gst_preset_get_meta(preset_, "absent", "comment", &comment));
  EXPECT_FALSE(gst_preset_set_meta(preset_, "absent", "comment", "Mine"));
}

TEST_F(Presets, ListNoMoreAfterANewComment) {
  ASSERT_TRUE(gst_preset_set_meta(preset_, "voip", "comment", "Mine"));
  EXPECT_EQ(Comment("voip"), "Mine");
  const Harness launched("@preset=voip max-attenuation=6");
  EXPECT_EQ(launched.Number("max-attenuation"), 6);
  EXPECT_EQ(launched.Number("latency"), 16);
}

TEST_F(Presets, ThatAreBuiltInCannotBeDeletedOrRenamed) {
  EXPECT_FALSE(gst_preset_delete_preset(preset_, "li-2016"));
  EXPECT_FALSE(gst_preset_rename_preset(preset_, "li-2016", "other"));
  EXPECT_TRUE(IsListed("li-2016"));
  EXPECT_FALSE(IsListed("other"));
}

TEST_F(Presets, OfTheApplicationYieldOnlyToTheUsers) {
  Write("app/GstNoiseSuppress.prs", "[app]\nlow-cut=1\n[li-2016]\nlow-cut=2\n[both]\nlow-cut=3\n");
  Write(UserPresetFile().filename(), "[both]\nlow-cut=4\n");
  gst_preset_set_app_dir((folder_ / "app").c_str());
  EXPECT_TRUE(IsListed("app"));
  for (const auto& [name, low_cut] : {std::pair{"app", 1}, {"li-2016", 2}, {"both", 4}}) {
    EXPECT_TRUE(gst_preset_load_preset(preset_, name));
    EXPECT_EQ(harness_.Number("low-cut"), low_cut);
  }
}

}  // namespace
}  // namespace quell::test
