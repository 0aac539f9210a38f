#pragma once

#include <span>

#include "network/model.h"

namespace quell {

// One stream's run of a model. Only the constructor allocates.
class Network {
 public:
  // Streams that step together read the weights once.
  static constexpr int kLargestBatch = 2;

  explicit Network(const Model& model);

  void Reset();
  // For the next step. The values lie within ±`Model::kInputLimit`.
  void SetInput(int index, std::span<const float> values);
  // The networks run the same model. Each one's result is the same as if it stepped alone.
  static void Step(std::span<Network* const> batch);

  // Of the last step.
  ConstRow output(int index) const {
    const Layer& layer = model_->output(index);
    return {&state_[layer.first_output], layer.outputs()};
  }

 private:
  const Model* model_;
  AlignedVector<float> state_;
};

}  // namespace quell
