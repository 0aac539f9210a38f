// The vocabulary of the kernels: one vector type, and arithmetic that mixes it with plain floats.
// Highway includes this file once per instruction set, hence the toggled guard.
#if defined(QUELL_SIMD_VECTOR_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef QUELL_SIMD_VECTOR_INL_H_
#undef QUELL_SIMD_VECTOR_INL_H_
#else
#define QUELL_SIMD_VECTOR_INL_H_
#endif

#include <hwy/highway.h>

#include <numbers>

#include "simd/rows.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, kVectorFloats>;
using V = hn::Vec<Floats>;
inline constexpr Floats kFloats;
inline constexpr int kLanes = hn::MaxLanes(kFloats);

HWY_INLINE V Splat(float value) { return hn::Set(kFloats, value); }
HWY_INLINE V Read(const float* from) { return hn::LoadU(kFloats, from); }
HWY_INLINE void Write(V value, float* to) { hn::StoreU(value, kFloats, to); }
HWY_INLINE float Total(V value) { return hn::GetLane(hn::SumOfLanes(kFloats, value)); }

HWY_INLINE V operator+(V a, float b) { return hn::Add(a, Splat(b)); }
HWY_INLINE V operator-(V a, float b) { return hn::Sub(a, Splat(b)); }
HWY_INLINE V operator*(V a, float b) { return hn::Mul(a, Splat(b)); }
HWY_INLINE V operator+(float a, V b) { return hn::Add(Splat(a), b); }
HWY_INLINE V operator-(float a, V b) { return hn::Sub(Splat(a), b); }
HWY_INLINE V operator*(float a, V b) { return hn::Mul(Splat(a), b); }
HWY_INLINE V operator/(float a, V b) { return hn::Div(Splat(a), b); }
HWY_INLINE V AtLeast(V value, float low) { return hn::Max(value, Splat(low)); }
HWY_INLINE V AtMost(V value, float high) { return hn::Min(value, Splat(high)); }
HWY_INLINE V Between(V value, float low, float high) { return AtMost(AtLeast(value, low), high); }
HWY_INLINE V Square(V value) { return hn::Mul(value, value); }

// alpha * previous + (1 - alpha) * input. Written as two products, it stays positive when the
// terms are 200 dB apart; the shorter form with a difference does not.
HWY_INLINE V Smooth(V previous, V input, V alpha) {
  return hn::MulAdd(alpha, previous, hn::Mul(1.0F - alpha, input));
}
HWY_INLINE V Smooth(V previous, V input, float alpha) {
  return Smooth(previous, input, Splat(alpha));
}
// The same in place. Returns the new value.
template <typename Alpha>
HWY_INLINE V SmoothInto(float* state, V input, Alpha alpha) {
  const V smoothed = Smooth(Read(state), input, alpha);
  Write(smoothed, state);
  return smoothed;
}
// Smoothing by alpha + (1 - alpha) p, which stands still where speech is surely present.
HWY_INLINE V SmoothUnlessPresent(V previous, V input, float alpha, V presence) {
  const V step = (1 - alpha) * (1.0F - presence);
  return hn::MulAdd(step, input, hn::Mul(1.0F - step, previous));
}
// A running minimum in place. Returns the new value.
HWY_INLINE V LowerTo(float* minimum, V input) {
  const V lowered = hn::Min(Read(minimum), input);
  Write(lowered, minimum);
  return lowered;
}

// A bin and its neighbours under the window (1/4, 1/2, 1/4).
HWY_INLINE V SmoothAcrossBins(const float* bin) {
  return hn::MulAdd(Splat(0.25F), hn::Add(Read(bin - 1), Read(bin + 1)), 0.5F * Read(bin));
}

// `value` in the lanes that hold one of the `remaining` elements, and 0 in the padding.
HWY_INLINE V Unpadded(V value, int remaining) {
  return hn::IfThenElseZero(hn::Lt(hn::Iota(kFloats, 0), Splat(remaining)), value);
}

HWY_INLINE float Sum(const float* values, int count) {
  V sum = Splat(0);
  int k = 0;
  for (; k + kLanes <= count; k += kLanes) sum = hn::Add(sum, Read(values + k));
  return Total(hn::Add(sum, Unpadded(Read(values + k), count - k)));
}

HWY_INLINE float Sum(ConstRow row) { return Sum(row.data(), row.size()); }

// Coefficients from the constant term up.
template <std::size_t kCount>
HWY_INLINE V Polynomial(V x, const float (&coefficients)[kCount]) {
  V sum = Splat(coefficients[kCount - 1]);
  for (std::size_t i = kCount - 1; i-- > 0;) sum = hn::MulAdd(sum, x, Splat(coefficients[i]));
  return sum;
}

// Highway's own Exp and Log handle every float to the last bit, at three times the cost of these.

// For x within ±87; the relative error is under 1e-5.
HWY_INLINE V Exp(V x) {
  constexpr float kPowerOfTwo[] = {0.99999919F, 0.69312197F, 0.24024981F, 0.055917039F,
                                   0.0095605102F};
  const hn::RebindToSigned<Floats> ints;
  const V exponent = std::numbers::log2e_v<float> * x;
  const auto whole = hn::NearestInt(exponent);
  const V fraction = Polynomial(exponent - hn::ConvertTo(kFloats, whole), kPowerOfTwo);
  return hn::BitCast(kFloats, hn::BitCast(ints, fraction) + hn::ShiftLeft<23>(whole));
}

// For positive, normal x; the absolute error is under 2e-5.
HWY_INLINE V Log(V x) {
  constexpr float kLogOfOnePlus[] = {-5.44853e-06F, 0.99988712F,  -0.49911015F,
                                     0.33800555F,   -0.27407949F, 0.17224558F};
  constexpr int kBitsOfRootHalf = 0x3F3504F3;
  const hn::RebindToSigned<Floats> ints;
  const auto bits = hn::BitCast(ints, x);
  const auto exponent = hn::ShiftRight<23>(bits - hn::Set(ints, kBitsOfRootHalf));
  const V mantissa = hn::BitCast(kFloats, bits - hn::ShiftLeft<23>(exponent));
  return hn::MulAdd(hn::ConvertTo(kFloats, exponent), Splat(std::numbers::ln2_v<float>),
                    Polynomial(mantissa - 1.0F, kLogOfOnePlus));
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
