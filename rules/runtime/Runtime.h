#pragma once

#include "rules/Rule.h"

namespace tftidy::rules {

/// True if the user says that the runtime has this op from a library.
bool runtimeHas(llvm::StringRef op, const Assumptions &assumptions);

/// The first that anything can run, or else the first.
const Node &firstReachable(llvm::ArrayRef<const Node *> nodes, RuleContext &context);

} // namespace tftidy::rules
