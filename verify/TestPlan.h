#pragma once

#include "backend/scenario/ScenarioRunner.h"
#include "diagnostics/Verification.h"
#include "verify/InputHints.h"
#include "verify/Obligations.h"

namespace tftidy::backend {

/// A step, and how it is to be run and judged.
struct Trial {
  ScenarioStep step;
  std::uint64_t seed = 0;
  /// If set, this node runs only when no other can.
  const Node *latest = nullptr;
  /// Variables that lose their values first: an initialiser or a restore is written to run on
  /// fresh ones.
  std::vector<std::string> cleared = {};
  /// True if it only sets variables up, which is no evidence about what the model computes.
  bool isPreparation = false;
  /// True if it was generated to follow the user's steps.
  bool isAdded = false;
};

/// What is to be run after each model's own loading steps.
struct TestPlan {
  std::vector<Trial> trials;
  /// What could not be made into a trial.
  std::vector<Verification::Step> leftOut;
  std::vector<std::string> notes;
  /// True if they come from the user's scenario, so all must run. In generated ones, what the
  /// rewritten nodes give is compared as well as the fetches.
  bool areGiven = false;
  std::vector<Obligation> obligations;

  bool isGiven(const Trial &trial) const { return areGiven && !trial.isAdded; }
};

TestPlan testPlanOf(const Scenario &scenario, std::uint64_t seed);

/// The user's steps; and after them, generated ones for each signature and training op that reaches
/// a change which the user's do not. Throws if the original cannot be loaded for those.
TestPlan completeTests(const Scenario &scenario, const LoadedModel &original, const Steps &steps,
                       const NameResolver &fixed, const Changes &changes, std::uint64_t seed,
                       llvm::ArrayRef<InputHint> hints);

/// Generates trials from the steps that the original declares. Throws if that cannot be loaded.
TestPlan generateTests(const LoadedModel &original, const Steps &steps, const NameResolver &fixed,
                       const Changes &changes, std::uint64_t seed,
                       llvm::ArrayRef<InputHint> hints = {});

} // namespace tftidy::backend
