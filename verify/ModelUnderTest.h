#pragma once

#include "verify/DynamicRaceDetector.h"
#include "verify/Outcome.h"
#include "verify/TestPlan.h"

namespace tftidy::backend {

/// One graph of a comparison, with its state.
class ModelUnderTest {
public:
  /// Loads the model, and throws if that fails.
  ModelUnderTest(const LoadedModel &model, std::uint64_t seed);

  /// Records an event for each run of a node that `watches`, and for its writes if `tracesWrites`.
  using Watcher = llvm::function_ref<bool(const Node &)>;
  Outcome play(const Trial &trial, Watcher watches = nullptr, bool tracesWrites = false);
  /// Gives each variable that the last step reached, in either, the value that it has in `other`.
  void adoptVariablesOf(const ModelUnderTest &other);

  ScenarioRunner player;
  const llvm::DenseSet<const Node *> loaders; ///< The nodes that loading ran.
  ModelState state;

private:
  DynamicRaceDetector raceDetector;
};

} // namespace tftidy::backend
