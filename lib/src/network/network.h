#pragma once

#include <span>

#include "network/model.h"

namespace quell {

// One stream's run of a model. Only the constructor allocates.
class Network {
 public:
  // Streams that step together read the weights once.
  static constexpr int kLargestBatch = 2;
  struct Step {
    Network* network;
    std::span<const float> inputs;  // within ±`Model::kInputLimit`
  };

  explicit Network(const Model& model);

  void Reset();
  // The networks run the same model. Each one's result is the same as if it stepped alone.
  static void Run(std::span<const Step> batch);

  // Of the last step.
  ConstRow outputs() const {
    return {&state_[state_.size() - kVectorFloats - model_->outputs()], model_->outputs()};
  }

 private:
  const Model* model_;
  AlignedVector<float> state_;  // layer after layer: an LSTM's cells, and the outputs
};

}  // namespace quell
