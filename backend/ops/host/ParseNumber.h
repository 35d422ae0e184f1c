#pragma once

#include "backend/ops/host/Elements.h"

namespace tftidy::backend {

/// Adds the number that `text` spells, with any space around it, to a tensor of `dtype`. Fails if
/// it spells none that fits.
void addParsedNumber(TensorBuilder &numbers, DType dtype, llvm::StringRef text);

} // namespace tftidy::backend
