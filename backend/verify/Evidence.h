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

  const Trials &trials;
  Verification &report;
  NodeMap<bool> isCovered;
  std::map<std::string, std::uint64_t> weighedVersions;
  std::set<std::string> comparedVariables;
  std::string nanHolder;
  bool goesBeyondPreparation = false;
};

} // namespace tftidy::backend
