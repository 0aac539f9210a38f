#pragma once

namespace quell {

// One frame on its way from noise estimate to gain. The pointers are `Rows` of `bins` values.
struct GainFrame {
  int bins;
  const float* power;  // Y
  const float* noise;  // lambda, before `noise_scale`
  float noise_scale;
  float* posterior;  // gamma
  float* prior;      // xi
  float* gain;       // G, before the floor and the cap at 1
  float* speech;     // the estimated speech power; the previous frame's until a gain rule has run
};

}  // namespace quell
