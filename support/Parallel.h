#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstddef>

namespace tftidy {

/// Calls `work` for each index below `count`, on `jobs` threads, or one for each core if that is 0.
void parallelForEachIndex(std::size_t count, unsigned jobs,
                          llvm::function_ref<void(std::size_t)> work);

} // namespace tftidy
