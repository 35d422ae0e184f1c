#pragma once

#include "backend/verify/Rehearsal.h"

namespace tftidy::backend {

/// A flatten after convolutions fixes the size of the images, which the graph may state nowhere.
/// If `stuck` failed at such a place, this looks by bisection for a size that gets past it.
std::optional<Rehearsal::Result>
searchImageSize(const Rehearsal::Result &stuck,
                llvm::function_ref<Rehearsal::Result(Recipe)> tryOut);

} // namespace tftidy::backend
