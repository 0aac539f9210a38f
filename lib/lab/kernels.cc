#include "lab/kernels.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lab/kernels.cc"
#include <hwy/foreach_target.h>

#include "simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quell::HWY_NAMESPACE {

void SumRuns(const lab::WeightedSums& bank, const float* values, float* sums) {
  for (const auto& [first, weights] : bank.runs) {
    V sum = Splat(0);
    for (std::size_t i = 0; i < weights.size(); i += kLanes) {
      sum = hn::MulAdd(Read(values + first + i), Read(weights.data() + i), sum);
    }
    *sums++ = Total(sum);
  }
}

void Correlate(const float* frame, double offset, std::span<const double> window, double* windowed,
               std::span<double> lags) {
  const hn::CappedTag<double, kVectorFloats / 2> doubles;
  const std::size_t lanes = hn::Lanes(doubles);
  for (std::size_t i = 0; i < window.size(); ++i) windowed[i] = (frame[i] + offset) * window[i];
  for (std::size_t lag = 0; lag < lags.size(); ++lag) {
    // Two accumulators hide the latency of the addition.
    auto even = hn::Zero(doubles);
    auto odd = hn::Zero(doubles);
    for (const double* at = windowed; at < windowed + window.size(); at += 2 * lanes) {
      even = hn::MulAdd(hn::Load(doubles, at), hn::LoadU(doubles, at + lag), even);
      odd = hn::MulAdd(hn::Load(doubles, at + lanes), hn::LoadU(doubles, at + lanes + lag), odd);
    }
    lags[lag] = hn::GetLane(hn::SumOfLanes(doubles, hn::Add(even, odd)));
  }
}

void ScaleAndLog(std::span<float> values, float scale) {
  for (std::size_t i = 0; i < values.size(); i += kLanes) {
    Write(Log(1.0F + scale * Read(&values[i])), &values[i]);
  }
}

float SumLogDistance(const float* a, const float* b, int count) {
  V sum = Splat(0);
  for (int k = 0; k < count; k += kLanes) {
    sum = sum + Unpadded(hn::Abs(Log(Read(a + k) / Read(b + k))), count - k);
  }
  return Total(sum);
}

}  // namespace quell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quell {
HWY_EXPORT(SumRuns);
HWY_EXPORT(Correlate);
HWY_EXPORT(ScaleAndLog);
HWY_EXPORT(SumLogDistance);

void lab::WeightedSums::Add(int first, std::span<const double> weights) {
  runs.push_back({first, AlignedVector<float>(Padded(static_cast<int>(weights.size())))});
  std::copy(weights.begin(), weights.end(), runs.back().weights.begin());
}

void lab::WeightedSums::Apply(const float* values, float* sums) const {
  HWY_DYNAMIC_DISPATCH(SumRuns)(*this, values, sums);
}

lab::Autocorrelator::Autocorrelator(std::vector<double> window, int max_lag)
    : window_(std::move(window)),
      windowed_(Padded(static_cast<int>(window_.size())) + max_lag),
      lags_(max_lag + 1) {}

std::span<const double> lab::Autocorrelator::Lags(const float* frame, double offset) {
  HWY_DYNAMIC_DISPATCH(Correlate)(frame, offset, window_, windowed_.data(), lags_);
  return lags_;
}

std::vector<float> lab::LogOfOnePlus(std::span<const float> values, float scale) {
  std::vector<float> logs((values.size() / kVectorFloats + 1) * kVectorFloats);
  std::copy(values.begin(), values.end(), logs.begin());
  HWY_DYNAMIC_DISPATCH(ScaleAndLog)(logs, scale);
  logs.resize(values.size());
  return logs;
}

float lab::MeanDistanceDb(const float* a, const float* b, int count) {
  return 10 / std::numbers::ln10_v<float> * HWY_DYNAMIC_DISPATCH(SumLogDistance)(a, b, count) /
         count;
}

}  // namespace quell
#endif
