#pragma once

#include "backend/verify/Side.h"

#include <set>

namespace tftidy::backend {

/// Keeps count of what the steps that showed no difference are worth.
class Evidence {
public:
  Evidence(const Trials &trials, const Graph &fixed, Verification &report);

  void addEqual(const Trial &trial, const Side &original, const Outcome &before,
                const Outcome &after);
  void addUncompared(const Trial &trial, const RunFailure &failure);
  void addNote(const std::string &note);

  /// Fills in the coverage, and the verdict unless that is already a difference.
  void conclude(const Side &original, const Side &fixed, const Changes &changes);

private:
  void record(const Trial &trial, Verification::Step::Status status, const std::string &detail);
  /// Why the verdict cannot be Equal; empty if nothing of the kind stands against it.
  std::string unmetObligation() const;
  std::string unrunEdit(const Side &original, const Changes &changes) const;

  const Trials &trials;
  Verification &report;
  llvm::DenseSet<const Node *> covered; ///< The nodes of either graph that a compared step ran.
  std::set<std::string> comparedSteps;
  std::map<std::string, std::uint64_t> weighedVersions;
  std::set<std::string> comparedVariables;
  std::set<std::string> usedVariables; ///< By a compared step that does more than prepare.
  std::string nanHolder;
  bool goesBeyondPreparation = false;
};

} // namespace tftidy::backend
