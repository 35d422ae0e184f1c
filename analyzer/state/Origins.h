#pragma once

#include "analyzer/order/Execution.h"

namespace tftidy {

/// The tensors that `value` is a copy of when the model is loaded or served: it is followed back
/// through copies, out of functions, and through a variable to what the init op gives it. Empty if
/// the trail is too long.
llvm::SmallVector<const Value *, 1> originsOf(const Value &value, const Execution &execution);

/// The elements of a constant of strings, or nothing.
std::optional<std::vector<llvm::StringRef>> constantStrings(const Value &value);

} // namespace tftidy
