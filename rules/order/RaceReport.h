#pragma once

#include "analyzer/order/Races.h"
#include "rules/Rule.h"

namespace tftidy::rules {

/// Makes one finding for each resource that has races of this kind. `consequence` says what may
/// come of it.
void reportRaces(RuleContext &context, Race::Kind kind, llvm::StringRef consequence);

/// Adds a note that says what the access does, and where, if that is inside a call.
void explainAccess(FindingBuilder &finding, const Access &access);

} // namespace tftidy::rules
