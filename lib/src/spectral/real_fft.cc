// With z[n] = x[2n] + i x[2n+1], M = size / 2 and W = exp(-i pi / M):
//   X[k] = (Z[k] + conj Z[M-k]) / 2 - i W^k (Z[k] - conj Z[M-k]) / 2,
// and X[M-k] comes from the same four numbers, so each pass fills both ends at once.
#include "spectral/real_fft.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spectral/real_fft.cc"
#include <hwy/foreach_target.h>

#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

struct Complex {
  V real;
  V imag;
};

HWY_INLINE Complex ReadPairs(const float* pairs) {
  V real;
  V imag;
  hn::LoadInterleaved2(kFloats, pairs, real, imag);
  return {real, imag};
}

HWY_INLINE Complex Reversed(Complex value) {
  return {hn::Reverse(kFloats, value.real), hn::Reverse(kFloats, value.imag)};
}

// Turns the values at k and M - k from one transform's into the other's, times 2. The two
// directions differ only in the sign of the cosine.
HWY_INLINE void Butterfly(Complex& low, Complex& high, V cosine, V sine) {
  const Complex sum = {low.real + high.real, low.imag - high.imag};
  const Complex difference = {low.real - high.real, low.imag + high.imag};
  const Complex turned = {hn::NegMulAdd(sine, difference.real, cosine * difference.imag),
                          hn::MulAdd(sine, difference.imag, cosine * difference.real)};
  low = {sum.real + turned.real, sum.imag - turned.imag};
  high = {sum.real - turned.real, hn::Neg(sum.imag + turned.imag)};
}

void Unpack(float* packed, int half, const float* cosine, const float* sine, float* real,
            float* imag) {
  packed[2 * half] = packed[0];
  packed[2 * half + 1] = packed[1];
  for (float* row : {real, imag}) std::fill_n(row + half, kVectorFloats, 0.0F);  // the padding
  for (int k = 0; 2 * k <= half; k += kLanes) {
    const int mirror = half - k - (kLanes - 1);
    Complex low = ReadPairs(packed + 2 * k);
    Complex high = Reversed(ReadPairs(packed + 2 * mirror));
    Butterfly(low, high, Read(cosine + k), Read(sine + k));
    high = Reversed(high);
    Write(0.5F * high.real, real + mirror);
    Write(0.5F * high.imag, imag + mirror);
    Write(0.5F * low.real, real + k);
    Write(0.5F * low.imag, imag + k);
  }
}

void Pack(const float* real, const float* imag, int half, const float* cosine, const float* sine,
          float* packed) {
  for (int k = 0; 2 * k <= half; k += kLanes) {
    const int mirror = half - k - (kLanes - 1);
    Complex low = {Read(real + k), Read(imag + k)};
    Complex high = Reversed({Read(real + mirror), Read(imag + mirror)});
    Butterfly(low, high, hn::Neg(Read(cosine + k)), Read(sine + k));
    high = Reversed(high);
    hn::StoreInterleaved2(high.real, high.imag, kFloats, packed + 2 * mirror);
    hn::StoreInterleaved2(low.real, low.imag, kFloats, packed + 2 * k);
  }
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {

HWY_EXPORT(Unpack);
HWY_EXPORT(Pack);

RealFft::RealFft(int size) : half_(size / 2), fft_(half_), twiddles_(2, half_) {
  for (int k = 0; k < half_; ++k) {
    twiddles_[0][k] = static_cast<float>(std::cos(std::numbers::pi * k / half_));
    twiddles_[1][k] = static_cast<float>(std::sin(std::numbers::pi * k / half_));
  }
}

void RealFft::Forward(const float* time, float* real, float* imag, float* scratch) const {
  fft_.Forward(time, scratch);
  HWY_DYNAMIC_DISPATCH(Unpack)(scratch, half_, twiddles_[0], twiddles_[1], real, imag);
}

void RealFft::Inverse(const float* real, const float* imag, float* time, float* scratch) const {
  HWY_DYNAMIC_DISPATCH(Pack)(real, imag, half_, twiddles_[0], twiddles_[1], scratch);
  fft_.Inverse(scratch, time);
}

}  // namespace quell
#endif
