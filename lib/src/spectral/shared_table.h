#pragma once

#include <map>
#include <memory>
#include <mutex>

namespace quell {

// The one `Table(key)` that all streams of the process read. It lives as long as one of them does.
template <typename Table, typename Key>
std::shared_ptr<const Table> SharedTable(const Key& key) {
  static std::mutex mutex;
  static std::map<Key, std::weak_ptr<const Table>> tables;

  const std::scoped_lock lock(mutex);
  if (auto table = tables[key].lock()) return table;
  std::erase_if(tables, [](const auto& entry) { return entry.second.expired(); });
  auto table = std::make_shared<const Table>(key);
  tables[key] = table;
  return table;
}

}  // namespace quell
