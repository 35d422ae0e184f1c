// Freezing turns a variable into a constant, and leaves behind the ops that took its ref. They
// become ops on values: an update still gives the new value, but no longer stores it.
#pragma once

#include "fixer/Fixer.h"

namespace tftidy {

/// `users` take the constant where they want a ref.
FixPlan planUnfreezing(llvm::ArrayRef<const Node *> users);
void unfreeze(llvm::ArrayRef<const Node *> users, OpTable &ops, Patch &patch);

} // namespace tftidy
