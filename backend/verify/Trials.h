#pragma once

#include "backend/scenario/Player.h"
#include "backend/verify/Changes.h"
#include "diagnostics/Verification.h"

namespace tftidy {
class Steps;
} // namespace tftidy

namespace tftidy::backend {

/// A step, and how it is to be run and judged.
struct Trial {
  ScenarioStep step;
  std::uint64_t seed = 0;
  /// If set, this node runs only when no other can.
  const Node *latest = nullptr;
  /// Variables that lose their values first: an initialiser is written to run on fresh ones.
  std::vector<std::string> cleared = {};
  /// True if it only sets variables up, which is no evidence about what the model computes.
  bool isPreparation = false;
};

/// What is to be run after each model's own loading steps.
struct Trials {
  std::vector<Trial> trials;
  /// What could not be made into a trial.
  std::vector<Verification::Step> leftOut;
  std::vector<std::string> notes;
  /// True if they are the user's, who means every one of them. In made-up ones, what the
  /// rewritten nodes give is compared as well as the fetches.
  bool areGiven = false;
};

Trials trialsOf(const Scenario &scenario, std::uint64_t seed);

/// Makes trials up from the programs of the original. Throws if that cannot be loaded.
Trials inventTrials(const Subject &original, const Steps &steps, const Entrances &fixed,
                    const Changes &changes, std::uint64_t seed);

} // namespace tftidy::backend
