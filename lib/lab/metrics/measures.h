#pragma once

#include "lab/kernels.h"

namespace quell::lab {

// Clean speech and a version of it to judge: aligned, equally long, full scale at ±1. A measure is
// NaN where the signals are too short for it.
struct SignalPair {
  Samples clean;
  Samples processed;
  int rate;
};

// The scale-invariant signal-to-distortion ratio, without DC, within ±100 dB.
double SiSdr(const SignalPair& pair);
// Short-time objective intelligibility (Taal et al. 2011). It needs 0.4 s of speech.
double Stoi(const SignalPair& pair);

// The rest are as in Loizou's reference code, over frames of 30 ms.

struct SegmentalSnr {
  explicit SegmentalSnr(const SignalPair& pair);

  double all_frames;
  double speech_frames;  // those within 40 dB of the loudest clean one
};

struct LpcDistances {
  explicit LpcDistances(const SignalPair& pair);

  double llr;           // the log-likelihood ratio, each frame capped at 2
  double uncapped_llr;  // as the composite measures take it
  double itakura_saito;
};

// Klatt's weighted spectral slope distance.
double Wss(const SignalPair& pair);

// Regressions onto listeners' ratings.
struct Composites {
  // Hu and Loizou's, each within 1 to 5.
  double signal() const;
  double background() const;
  double overall() const;
  // Jeon et al., Eq. 16, as printed.
  double jeon() const;

  double pesq;
  double uncapped_llr;
  double itakura_saito;
  double wss;
  double segmental_snr;
};

}  // namespace quell::lab
