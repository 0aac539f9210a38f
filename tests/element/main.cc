#include <gst/gst.h>
#include <gtest/gtest.h>

#include <filesystem>

extern "C" {
GST_PLUGIN_STATIC_DECLARE(quell);
}

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  // The preset tests write to the user's data folder.
  g_autofree gchar* data_folder = g_dir_make_tmp("quell-XXXXXX", nullptr);
  g_setenv("XDG_DATA_HOME", data_folder, TRUE);
  gst_init(&argc, &argv);
  GST_PLUGIN_STATIC_REGISTER(quell);
  g_log_set_always_fatal(static_cast<GLogLevelFlags>(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL));

  const int result = RUN_ALL_TESTS();
  std::filesystem::remove_all(data_folder);
  gst_deinit();  // where the leak tracer warns
  return result;
}
