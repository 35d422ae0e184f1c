#pragma once

#include "analyzer/Analyses.h"
#include "model/Weights.h"

namespace tftidy {

/// The checkpoint that the model is to be restored from: its own, or the one that the user names.
struct StoredWeights {
  enum class State : std::uint8_t {
    Elsewhere,   ///< The model has none, and need not: a GraphDef, or a meta graph that is alone.
    Missing,     ///< It is a SavedModel's, and is not there.
    Damaged,     ///< TensorFlow cannot read it either.
    Unsupported, ///< TensorFlow may be able to.
    Open,
  };

  explicit StoredWeights(Analyses &analyses);

  /// How many NaNs a tensor has. It is read once, and only if the user asked for that.
  struct Scan {
    std::string fault; ///< Empty if its bytes are sound, as far as they were looked at.
    std::uint64_t nans = 0;
  };
  const Scan &scan(llvm::StringRef key);

  State state = State::Elsewhere;
  std::string prefix;
  std::string cause; ///< Why it is not open.
  std::optional<model::Weights> weights;

private:
  bool readsWeights;
  std::map<std::string, Scan, std::less<>> scans;
};

} // namespace tftidy
