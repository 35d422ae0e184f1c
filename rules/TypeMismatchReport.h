#pragma once

#include "analyzer/structure/TypeMismatches.h"
#include "rules/Rule.h"

namespace tftidy::rules {

/// Reports "input 'x' of 'add' needs T, but 'a' gives U" and then `advice`, at the tensor's first
/// such user, with notes at the tensor and at the other users.
FindingBuilder reportTypeMismatch(RuleContext &context,
                                  const TypeMismatches::TypeMismatch &mismatch,
                                  llvm::StringRef advice);

} // namespace tftidy::rules
