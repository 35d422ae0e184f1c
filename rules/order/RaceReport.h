#pragma once

#include "analyzer/order/Races.h"
#include "rules/Rule.h"

namespace tftidy::rules {

/// Each kind of race has its own rule.
enum class RaceKind : std::uint8_t { WriteWrite, ReadWrite, Initializer, NotOnVariable };

/// Makes one finding for each resource that has races of this kind. `consequence` says what may
/// come of it.
void reportRaces(RuleContext &context, RaceKind kind, llvm::StringRef consequence);

/// Adds a note that says what the access does, and where, if that is inside a call.
void explainAccess(FindingBuilder &finding, const Access &access);

} // namespace tftidy::rules
