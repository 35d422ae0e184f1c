#pragma once

#include "diagnostics/RuleInfo.h"

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace tftidy {

namespace rules {
struct Rule;
} // namespace rules

/// Rules that a program adds to the built-in ones.
using ExtraRules = llvm::ArrayRef<const rules::Rule *>;

/// The built-in rules and the others, in the order of their names.
std::vector<const rules::Rule *> rulesWith(ExtraRules extraRules);

/// Every rule, in the order of their names.
std::vector<const RuleInfo *> ruleCatalog(ExtraRules extraRules = {});

} // namespace tftidy
