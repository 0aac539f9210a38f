// Ephraim and Malah's two amplitude estimators and their decision-directed a priori SNR.
#if defined(QUELL_GAIN_AMPLITUDE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef QUELL_GAIN_AMPLITUDE_INL_H_
#undef QUELL_GAIN_AMPLITUDE_INL_H_
#else
#define QUELL_GAIN_AMPLITUDE_INL_H_
#endif

#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

inline constexpr float kMostSnr = 1e12F;                   // its square is still a float
inline constexpr float kLeastDirectedSnr = 0.0031622777F;  // -25 dB

// gamma = Y / lambda. The amplitude estimators diverge at 0.
HWY_INLINE V PosteriorSnr(V power, V inverse_noise) {
  return Between(power * inverse_noise, 1e-6F, kMostSnr);
}

// xi, from the previous frame's speech power over the noise and this frame's gamma.
HWY_INLINE V DecisionDirected(V previous_snr, V posterior, float alpha,
                              float least = kLeastDirectedSnr) {
  return Between(Smooth(previous_snr, AtLeast(posterior - 1.0F, 0), alpha), least, kMostSnr);
}

HWY_INLINE V WienerGain(V prior) { return prior / (1.0F + prior); }

// With w = xi / (1 + xi) and v = w gamma, both estimators have G^2 gamma = w (v + r(v)) for a
// bounded, smooth r. Each r is a Chebyshev fit in v / (v + 8), which maps all v onto [0, 1).
template <std::size_t kCount>
HWY_INLINE V EstimatedSnr(V wiener, V posterior, const float (&remainder)[kCount]) {
  const V v = wiener * posterior;
  return wiener * (v + Polynomial(v / (v + 8.0F), remainder));
}

// G^2 gamma of the log-spectral amplitude estimator (1985): r = v (exp(E1(v)) - 1).
// G is within 5e-6 of the exact value, relatively.
HWY_INLINE V LsaSnr(V wiener, V posterior) {
  constexpr float kRemainder[] = {0.561462164F, -3.50933957F, 5.53399038F, 5.22263813F,
                                  -3.67979383F, -94.886879F,  274.434692F, -335.074554F,
                                  197.855759F,  -46.4608498F};
  return EstimatedSnr(wiener, posterior, kRemainder);
}

// G^2 gamma of the spectral amplitude estimator (1984):
// r = pi / 4 exp(-v) ((1 + v) I0(v / 2) + v I1(v / 2))^2 - v. G is within 1e-6.
HWY_INLINE V StsaSnr(V wiener, V posterior) {
  constexpr float kRemainder[] = {0.78539753F, -1.71663761F, 4.55908442F,  -5.80099583F,
                                  1.78701031F, 3.89410305F,  -4.44730473F, 1.44032419F};
  return EstimatedSnr(wiener, posterior, kRemainder);
}

// Cohen's p = 1 / (1 + q / (1 - q) (1 + xi) exp(-v)), arranged to hold at q = 0 and q = 1 too.
HWY_INLINE V ConditionalPresence(V absence, V prior, V v) {
  const V present = 1.0F - absence;
  return present / hn::MulAdd(absence * (1.0F + prior), Exp(hn::Neg(AtMost(v, 60))), present);
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
