#pragma once

#include "analyzer/structure/Misfits.h"
#include "rules/Rule.h"

namespace tftidy::rules {

/// Reports "input 'x' of 'add' needs T, but 'a' gives U" and then `advice`, at the tensor's first
/// such user, with notes at the tensor and at the other users.
FindingBuilder reportMisfit(RuleContext &context, const Misfits::Misfit &misfit,
                            llvm::StringRef advice);

} // namespace tftidy::rules
