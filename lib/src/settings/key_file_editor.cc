#include "settings/key_file_editor.h"

#include <algorithm>

namespace quell {
namespace {

constexpr std::string_view kBlanks = " \t";
constexpr std::size_t kNone = std::string_view::npos;

std::string_view Trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

// `entry` with another value, in the same spacing.
std::string WithValue(const std::string& entry, const std::string& value,
                      std::string_view comment_mark) {
  const std::size_t start =
      std::min(entry.find_first_not_of(kBlanks, entry.find('=') + 1), entry.size());
  const std::size_t comment = comment_mark.empty() ? kNone : entry.find(comment_mark, start);
  const std::size_t end =
      comment == kNone ? entry.size() : entry.find_last_not_of(kBlanks, comment - 1) + 1;
  return entry.substr(0, start) + value + entry.substr(end);
}

}  // namespace

KeyFileEditor::KeyFileEditor(std::string_view text)
    : line_ending_(text.find("\r\n") != kNone ? "\r\n" : "\n") {
  std::string group;
  std::size_t assigned = 0;  // comments join a group only once an entry follows them
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.ends_with('\r')) line.remove_suffix(1);
    lines_.push_back({Line::kOther, "", "", std::string(line)});

    const std::string_view content = Trimmed(line);
    if (content.starts_with('[')) {
      lines_.back().kind = Line::kHeader;
      lines_.back().group = group = content.substr(1, content.find(']') - 1);
      assigned = lines_.size();
    } else if (!content.starts_with('#') && content.find('=') != kNone) {
      lines_.back().kind = Line::kEntry;
      lines_.back().key = Trimmed(content.substr(0, content.find('=')));
      for (; assigned < lines_.size(); ++assigned) lines_[assigned].group = group;
    }
  }
}

std::set<std::string> KeyFileEditor::Groups() const {
  std::set<std::string> groups;
  for (const Line& line : lines_) {
    if (line.kind == Line::kHeader) groups.insert(line.group);
  }
  return groups;
}

std::string KeyFileEditor::Text() const {
  std::string text;
  for (const Line& line : lines_) (text += line.text) += line_ending_;
  return text;
}

void KeyFileEditor::Set(const std::string& group, const std::string& key, const std::string& value,
                        std::string_view comment_mark) {
  bool exists = false;
  for (Line& line : lines_) {
    if (line.group != group || line.key != key) continue;
    line.text = WithValue(line.text, value, comment_mark);
    exists = true;
  }
  if (exists) return;

  if (std::ranges::count(lines_, group, &Line::group) == 0) {
    if (!lines_.empty() && !lines_.back().text.empty())
      lines_.push_back({Line::kOther, "", "", ""});
    lines_.push_back({Line::kHeader, group, "", '[' + group + ']'});
  }
  const auto last = std::ranges::find(lines_.rbegin(), lines_.rend(), group, &Line::group);
  lines_.insert(last.base(), {Line::kEntry, group, key, key + '=' + value});
}

void KeyFileEditor::RemoveKey(const std::string& group, const std::string& key) {
  std::erase_if(lines_, [&](const Line& line) { return line.group == group && line.key == key; });
}

void KeyFileEditor::RemoveGroup(const std::string& group) {
  std::erase_if(lines_, [&](const Line& line) { return line.group == group; });
}

void KeyFileEditor::RenameGroup(const std::string& from, const std::string& to) {
  for (Line& line : lines_) {
    if (line.group != from) continue;
    line.group = to;
    if (line.kind == Line::kHeader) line.text = '[' + to + ']';
  }
}

}  // namespace quell
