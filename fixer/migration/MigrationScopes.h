#pragma once

#include "fixer/migration/StateGroups.h"

namespace tftidy {

/// The nodes that the migration of each group looks at: its members, and those that take one of its
/// refs or a view of one.
class MigrationScopes {
public:
  explicit MigrationScopes(Analyses &analyses);

  /// Body by body, in topological order.
  llvm::ArrayRef<const Node *> of(const StateGroup &group) const { return scopes[group.id]; }

private:
  std::vector<std::vector<const Node *>> scopes;
};

} // namespace tftidy
