#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

namespace tftidy::backend::cuda {

/// False if `work` calls `abort`, as cuDNN does when one of its parts does not load. No destructor
/// is run then, so `work` must be a plain call into a library that is never used again.
bool survives(llvm::function_ref<void()> work);

} // namespace tftidy::backend::cuda
