#pragma once

#include "verify/InputSearch.h"

namespace tftidy::backend {

/// A flatten after convolutions fixes the size of the images, which the graph may state nowhere.
/// If `stuck` failed at such a place, this looks by bisection for a size that gets past it.
std::optional<InputSearch::Result>
searchImageSize(const InputSearch::Result &stuck,
                llvm::function_ref<InputSearch::Result(InputSpec)> tryOut);

} // namespace tftidy::backend
