#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace quell {

// Edits the text of a key file line by line, so that what is not edited stays as its owner wrote
// it. GKeyFile would reformat the file, and separate comments from their groups.
class KeyFileEditor {
 public:
  explicit KeyFileEditor(std::string_view text);

  // Works on text that GKeyFile refuses, too.
  std::set<std::string> Groups() const;
  std::string Text() const;

  // A key that exists keeps its place, and what follows `comment_mark` in its value. A new key goes
  // to the end of its group, and a new group to the end of the file.
  void Set(const std::string& group, const std::string& key, const std::string& value,
           std::string_view comment_mark = "");
  void RemoveKey(const std::string& group, const std::string& key);
  void RemoveGroup(const std::string& group);
  void RenameGroup(const std::string& from, const std::string& to);

 private:
  struct Line {
    enum Kind { kHeader, kEntry, kOther } kind;
    std::string group;  // empty for the comments between groups
    std::string key;
    std::string text;  // without the line ending
  };

  std::vector<Line> lines_;
  std::string line_ending_;
};

}  // namespace quell
