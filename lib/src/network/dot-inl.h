// Dot products of 8-bit values, which Highway 1.0 lacks: the one place with code for each
// instruction set.
#if defined(QUELL_NETWORK_DOT_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef QUELL_NETWORK_DOT_INL_H_
#undef QUELL_NETWORK_DOT_INL_H_
#else
#define QUELL_NETWORK_DOT_INL_H_
#endif

#include <array>

#include "network/model.h"
#include "simd/vector-inl.h"

#undef QUELL_X86
#undef QUELL_NEON
#define QUELL_X86 (HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128)
#define QUELL_NEON (HWY_ARCH_ARM_A64 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128)

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

using Ints = hn::RebindToSigned<Floats>;
using Sums = hn::Vec<Ints>;
// The four operands of each block in a bundle.
using Quads = std::array<const Operand*, Layer::kBundleBlocks>;

#if QUELL_X86 || QUELL_NEON
using Bytes = hn::Repartition<std::int8_t, Ints>;
using Shorts = hn::Repartition<std::int16_t, Ints>;

HWY_INLINE hn::Vec<Bytes> Broadcast(const Operand* quad) {
  std::int32_t word = 0;
  hwy::CopyBytes<sizeof word>(quad, &word);
  return hn::BitCast(Bytes(), hn::Set(Ints(), word));
}

// Multiplies bytes, and adds the products in twos.
HWY_INLINE hn::Vec<Shorts> PairSums(hn::Vec<Bytes> operands, hn::Vec<Bytes> weights) {
#if QUELL_NEON
  return hn::Vec<Shorts>(vpaddq_s16(vmull_s8(vget_low_s8(operands.raw), vget_low_s8(weights.raw)),
                                    vmull_high_s8(operands.raw, weights.raw)));
#elif HWY_TARGET <= HWY_AVX3
  return {_mm512_maddubs_epi16(operands.raw, weights.raw)};
#elif HWY_TARGET == HWY_AVX2
  return {_mm256_maddubs_epi16(operands.raw, weights.raw)};
#else
  return {_mm_maddubs_epi16(operands.raw, weights.raw)};
#endif
}
#endif

// Adds a bundle's products to the sums of `kLanes` rows. `weights` points into its first block.
template <bool kHasSdot>
HWY_INLINE Sums AddBundle(Sums sums, const std::int8_t* weights, const Quads& quads) {
#if QUELL_X86 || QUELL_NEON
  auto pairs = hn::Zero(Shorts());
  QUELL_UNROLL
  for (int block = 0; block < Layer::kBundleBlocks; ++block) {
    const auto w = hn::Load(Bytes(), weights + block * Layer::kBlockWeights);
    const auto x = Broadcast(quads[block]);
#if QUELL_NEON
    if constexpr (kHasSdot) {
      asm(".arch armv8.2-a+dotprod\nsdot %0.4s, %1.16b, %2.16b"
          : "+w"(sums.raw)
          : "w"(w.raw), "w"(x.raw));
      continue;
    }
#endif
    pairs = hn::Add(pairs, PairSums(x, w));
  }
  if constexpr (kHasSdot) return sums;
#if QUELL_NEON
  return Sums(vpadalq_s16(sums.raw, pairs.raw));
#else
  Sums unused = sums;
  return hn::ReorderWidenMulAccumulate(Ints(), pairs, hn::Set(Shorts(), 1), sums, unused);
#endif
#else
  HWY_ALIGN_MAX std::int32_t rows[kLanes] = {};
  for (int block = 0; block < Layer::kBundleBlocks; ++block) {
    for (int i = 0; i < kLanes * Layer::kBlockColumns; ++i) {
      rows[i / Layer::kBlockColumns] +=
          weights[block * Layer::kBlockWeights + i] * quads[block][i % Layer::kBlockColumns];
    }
  }
  return hn::Add(sums, hn::Load(Ints(), rows));
#endif
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
