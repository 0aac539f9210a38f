#pragma once

#include <memory>
#include <optional>

#include "gain/stages.h"
#include "settings/tuning.h"

namespace quell {

// One channel's a priori SNR and gain rule, as the settings choose them.
class GainChain {
 public:
  static constexpr int kScratchRows = CepstralSnr::kScratchRows;

  GainChain(const Framing& framing, const Tuning& tuning);

  void Tune(const Tuning& tuning);
  // Forgets the past, and takes `speech` as the previous frame's speech power.
  void Start(ConstRow speech);

  // Estimates the a priori SNR, unless `given_snr` is one. Writes the SNRs too.
  void Update(ConstRow power, ConstRow noise, std::optional<ConstRow> given_snr, Row gain,
              Row prior, Row posterior, Scratch scratch);

 private:
  Tuning tuning_;
  Rows speech_;
  std::unique_ptr<CepstralSnr> cepstral_snr_;
  std::unique_ptr<Omlsa> omlsa_;
};

}  // namespace quell
