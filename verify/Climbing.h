#pragma once

#include "verify/InputSearch.h"

namespace tftidy::backend {

/// Mutates `first` until the step runs and gives no NaN, and returns the try that came furthest.
///
/// It follows the first mutation with which more nodes run. At a dead end it turns to those that
/// fail at the same node for another reason, and then goes back to earlier choices.
InputSearch::Result climb(InputSpec first,
                          llvm::function_ref<InputSearch::Result(InputSpec)> tryOut);

} // namespace tftidy::backend
