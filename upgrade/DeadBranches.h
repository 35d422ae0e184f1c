#pragma once

#include "upgrade/Draft.h"

namespace tftidy::upgrade {

/// Makes a placeholder, or any other op of one output, the constant that `text` spells: "false",
/// "1.0". It fills the op's shape if that is known. Returns the constant.
llvm::Expected<tensorflow::TensorProto> pin(Draft &draft, Op &op, llvm::StringRef text);

/// Removes the branches that constant predicates never take. A named op may be fed, so it is no
/// constant. Returns how many Switch and If nodes had such a predicate.
std::size_t dropDeadBranches(Draft &draft);

} // namespace tftidy::upgrade
