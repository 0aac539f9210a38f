#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

namespace quell::lab {

// The integer in up to eight bytes.
inline std::uint64_t ToInteger(std::string_view bytes, std::endian order) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const char byte = bytes[order == std::endian::big ? i : bytes.size() - 1 - i];
    value = value << 8 | static_cast<std::uint8_t>(byte);
  }
  return value;
}

inline std::string ToBytes(std::uint64_t value, int size, std::endian order) {
  std::string bytes(size, '\0');
  for (int i = 0; i < size; ++i) {
    bytes[order == std::endian::big ? size - 1 - i : i] = static_cast<char>(value >> 8 * i);
  }
  return bytes;
}

inline std::string_view AsText(const std::uint8_t* bytes, std::size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

struct ByteRange {
  std::int64_t size() const { return end - start; }

  std::int64_t start = 0;
  std::int64_t end = 0;
};

}  // namespace quell::lab
