#include "lab/media/inventory.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <set>

#include "lab/media/bytes.h"
#include "lab/message.h"

namespace quell::lab {
namespace {

using Tags = std::vector<std::pair<std::string, std::string>>;

Tags AllTags(const AVFormatContext& format, const std::vector<bool>& is_kept) {
  Tags tags;
  const auto add = [&](const char* key, const char* value) {
    if (!IsTechnical(key) && *value != '\0' && std::string_view(value) != "und") {
      tags.emplace_back(key, value);
    }
  };
  ForEachTag(format.metadata, add);
  for (const AVStream* stream : Streams(format)) {
    const bool is_left_out = stream->index < std::ssize(is_kept) && !is_kept[stream->index];
    if (IsCover(stream) || is_left_out) continue;
    ForEachTag(stream->metadata, [&](const char* key, const char* value) {
      if (!IsListed(key, "creation_time,handler_name")) add(key, value);
    });
  }
  return tags;
}

std::vector<std::string> MissingTags(const Tags& from, const Tags& to) {
  std::set<std::string> values;
  for (const auto& [key, value] : to) values.insert(value);
  std::set<std::string> keys;
  for (const auto& [key, value] : from) {
    const g_autofree gchar* printable = g_strescape(key.c_str(), nullptr);
    if (!values.contains(value)) keys.insert(printable);
  }
  return {keys.begin(), keys.end()};
}

std::set<std::string_view> Covers(const AVFormatContext& format) {
  std::set<std::string_view> covers;
  for (const AVStream* stream : Streams(format)) {
    if (IsCover(stream))
      covers.insert(AsText(stream->attached_pic.data, stream->attached_pic.size));
  }
  return covers;
}

std::string Title(const AVChapter& chapter) {
  const char* title = Tag(chapter.metadata, "title");
  return title != nullptr ? title : "";
}

std::size_t MissingChapters(const AVFormatContext& from, const AVFormatContext& to, double origin) {
  constexpr double kToleranceSeconds = 0.002;
  const auto start = [](const AVChapter* one) { return one->start * av_q2d(one->time_base); };
  std::multimap<double, std::string> kept;
  for (const AVChapter* one : std::span(to.chapters, to.nb_chapters))
    kept.emplace(start(one), Title(*one));
  return std::ranges::count_if(
      std::span(from.chapters, from.nb_chapters), [&](const AVChapter* one) {
        const double time = std::max(start(one) - origin, 0.0);
        return std::none_of(
            kept.lower_bound(time - kToleranceSeconds), kept.upper_bound(time + kToleranceSeconds),
            [&](const auto& other) { return Title(*one).empty() || other.second == Title(*one); });
      });
}

}  // namespace

bool IsTechnical(const char* key) {
  // Matroska may add a language to a key, as in BPS-eng.
  const g_autofree gchar* name = g_ascii_strdown(key, std::strcspn(key, "-"));
  return g_str_has_prefix(name, "_statistics_") ||
         IsListed(name,
                  "encoder,software,major_brand,minor_version,compatible_brands,vendor_id,itunsmpb,"
                  "duration,"
                  "bps,number_of_frames,number_of_bytes,waveformatextensible_channel_mask,uid,"
                  "generation_uid,company_name,product_name,product_version,product_version_num,"
                  "product_uid,toolkit_version_num,application_platform,modification_date,"
                  "material_package_umid,file_package_umid,operational_pattern_ul");
}

std::vector<std::string> MissingMetadata(const AVFormatContext& from, const AVFormatContext& to,
                                         double origin_seconds, const std::vector<bool>& is_kept) {
  std::vector<std::string> phrases;
  const std::vector<std::string> keys = MissingTags(AllTags(from, is_kept), AllTags(to, {}));
  if (!keys.empty()) phrases.push_back("these tags are not kept: " + Joined(keys));

  const auto count = [&](std::size_t missing, const char* noun) {
    if (missing == 0) return;
    phrases.push_back(Format("%zu %s%s not kept", missing, noun, missing == 1 ? " is" : "s are"));
  };
  std::set<std::string_view> covers = Covers(from);
  for (const std::string_view cover : Covers(to)) covers.erase(cover);
  count(covers.size(), "cover");
  count(MissingChapters(from, to, origin_seconds),
        from.iformat->name == std::string_view("wav") ? "marker" : "chapter");
  return phrases;
}

std::string Joined(const std::vector<std::string>& parts, const char* separator) {
  std::string text;
  for (const std::string& part : parts) (text += text.empty() ? "" : separator) += part;
  return text;
}

}  // namespace quell::lab
