#pragma once

#include "verify/ModelUnderTest.h"

#include <set>

namespace tftidy::backend {

/// Records which changed nodes, variables and obligations the compared steps have covered. The
/// verdict is Equal only if that coverage is complete.
class Coverage {
public:
  Coverage(const TestPlan &plan, const Graph &fixed, Verification &report);

  void addEqual(const Trial &trial, const Outcome &before, const Outcome &after);
  void addUncompared(const Trial &trial, const RunFailure &failure);
  /// The budget ran out before the trial was compared.
  void addUnrun(const Trial &trial);
  /// Keeps the verdict from being Equal.
  void addDoubt(std::string reason);
  bool wasCompared(const Trial &trial) const { return comparedSteps.contains(trial.step.title); }
  void addNote(const std::string &note);

  /// Fills in the coverage, and the verdict unless that is already a difference.
  void conclude(const ModelUnderTest &original, const ModelUnderTest &fixed,
                const Changes &changes);

private:
  void record(const Trial &trial, Verification::Step::Status status, const std::string &detail);
  /// Why the verdict cannot be Equal; empty if every obligation is met.
  std::string unmetObligation() const;
  std::string unrunEdit(const ModelUnderTest &original, const Changes &changes) const;

  const TestPlan &plan;
  Verification &report;
  llvm::DenseSet<const Node *> covered; ///< The nodes of either graph that a compared step ran.
  /// Where each title and status is in the report's steps.
  std::map<std::pair<std::string, Verification::Step::Status>, std::size_t> stepIndices;
  std::set<std::string> notes;
  std::set<std::string> comparedSteps;
  std::map<std::string, std::uint64_t> weighedVersions;
  std::set<std::string> comparedVariables;
  std::set<std::string> usedVariables; ///< By a compared step that does more than prepare.
  std::string nanHolder;
  std::string doubt;
  bool goesBeyondPreparation = false;
};

} // namespace tftidy::backend
