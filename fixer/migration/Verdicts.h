#pragma once

#include "fixer/Verdict.h"
#include "fixer/migration/StateGroups.h"

#include "llvm/ADT/DenseSet.h"

namespace tftidy {

/// Decides, for each group of ref state, whether migrating it keeps the model's results.
class MigrationVerdicts {
public:
  explicit MigrationVerdicts(Analyses &analyses);

  const FixVerdict &of(const StateGroup &group) const { return verdicts[group.id]; }
  /// True if some step feeds the group's ref, or a value that is read from it.
  bool isFed(const StateGroup &group) const { return fed.contains(&group); }

private:
  void lower(const Node &member, FixVerdict::Level level, std::string reason);
  void checkMember(const Node &node);
  void checkUsers(const Node &node);
  void checkNames();
  void checkLostRefs();
  void checkStaleReads();
  void checkKernels();
  void checkRaces();
  void checkSteps(const Body &body);
  void checkFeed(const Value &value);

  Analyses &analyses;
  const StateGroups &groups;
  std::vector<FixVerdict> verdicts;
  llvm::DenseSet<const StateGroup *> fed;
};

/// True if a temporary variable is updated before anything assigns it, so that its handle has to be
/// given some value first.
bool needsFirstValue(const Node &temporary);

} // namespace tftidy
