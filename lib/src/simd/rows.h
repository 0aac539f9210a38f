#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <vector>

#include "simd/check.h"

namespace quell {

// Floats in the widest vector. Kernels run over whole vectors and have no remainder loop.
inline constexpr int kVectorFloats = 16;

constexpr int Padded(int count) {
  return (count + kVectorFloats - 1) / kVectorFloats * kVectorFloats;
}

template <typename T>
struct VectorAllocator {
  using value_type = T;
  static constexpr std::align_val_t kAlignment{kVectorFloats * sizeof(float)};

  VectorAllocator() = default;
  template <typename U>
  explicit VectorAllocator(const VectorAllocator<U>& /*other*/) {}
  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), kAlignment));
  }
  void deallocate(T* memory, std::size_t /*count*/) { ::operator delete(memory, kAlignment); }
  bool operator==(const VectorAllocator&) const = default;
};

template <typename T>
using AlignedVector = std::vector<T, VectorAllocator<T>>;

// A view of `size` floats, as a rule one per frequency bin. They are aligned and padded to whole
// vectors, and a vector's width on either side may be touched too.
template <typename Float>
class RowView {
 public:
  RowView(Float* data, int size) : data_(data), size_(size) {}
  operator RowView<const Float>() const { return {data_, size_}; }

  Float* data() const { return data_; }
  int size() const { return size_; }
  Float* operator+(int index) const {
    QUELL_CHECK(index >= -kVectorFloats && index <= Padded(size_));
    return data_ + index;
  }
  Float& operator[](int index) const { return *(*this + index); }

 private:
  Float* data_;
  int size_;
};
using Row = RowView<float>;
using ConstRow = RowView<const float>;

// For a kernel that reads each bin's neighbours in a row that is written up to its padded size.
inline void ClearEdges(Row row) { row[-1] = row[Padded(row.size())] = 0; }

// Equally long arrays of floats in one block: as a rule, one value per frequency bin. Each row is
// aligned, is padded to whole vectors and has a margin of zeros on both sides, so that a kernel
// can read a bin's neighbours without a special case at the edges.
class Rows {
 public:
  static constexpr int kMargin = 2 * kVectorFloats;

  Rows(int count, int size)
      : size_(size), stride_(Padded(size) + kMargin), values_(count * stride_ + kMargin) {}

  float* operator[](int row) { return values_.data() + Start(row); }
  const float* operator[](int row) const { return values_.data() + Start(row); }
  Row View(int row) { return {(*this)[row], size_}; }
  ConstRow View(int row) const { return {(*this)[row], size_}; }
  int size() const { return size_; }

  void Fill(int row, float value) { std::fill_n((*this)[row], Padded(size_), value); }
  void Copy(int row, const float* source) { std::copy_n(source, Padded(size_), (*this)[row]); }
  // All rows from `first` on.
  void Clear(int first = 0) { std::fill(values_.begin() + first * stride_, values_.end(), 0.0F); }

 private:
  int Start(int row) const {
    QUELL_CHECK(row >= 0 && row < static_cast<int>(values_.size()) / stride_);
    return kMargin + row * stride_;
  }

  int size_;
  int stride_;
  AlignedVector<float> values_;
};

}  // namespace quell
