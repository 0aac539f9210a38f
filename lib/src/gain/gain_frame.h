#pragma once

#include "spectral/workspace.h"

namespace quell {

// One frame on its way from noise estimate to gain. The rows have `bins` values.
struct GainFrame : Workspace {
  int bins;
  const float* noise;  // lambda, before `noise_scale`
  float noise_scale;
  float* speech;  // the estimated speech power; the previous frame's until a gain rule has run
};

}  // namespace quell
