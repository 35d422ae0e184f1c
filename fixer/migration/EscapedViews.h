// A view of a ref variable escapes where an op that is not known to only read it may forward or
// retain its buffer. No new read can take the place of what comes out of such an op, so a migration
// keeps the results only if no write can show through there.
#pragma once

#include "fixer/migration/StaleReads.h"

#include "llvm/ADT/SetVector.h"

namespace tftidy {

class EscapedViews {
public:
  explicit EscapedViews(Analyses &analyses);

  llvm::ArrayRef<StaleReads::Obstacle> obstacles() const { return found; }

  /// True if `value` may be, or be part of, the buffer of a variable that `isWanted` accepts.
  bool mayShareBuffer(const Value &value, llvm::function_ref<bool(const Resource &)> isWanted);

private:
  class Holders;

  void judge(const Node &origin, const Holders &holders, const Resource &variable, bool isProbed);
  bool showsThrough(const Access &write, const Node &origin, const Holders &holders);

  Analyses &analyses;
  std::vector<StaleReads::Obstacle> found;
  /// For a value that is no view, the variables whose buffer it may hold.
  llvm::DenseMap<const Value *, llvm::SmallVector<const Resource *, 1>> held;
  /// The variables whose buffer may outlive a step in some other state.
  llvm::SmallSetVector<const Resource *, 4> retained;
};

} // namespace tftidy
