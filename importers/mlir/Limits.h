#pragma once

#include "importers/mlir/SourceText.h"

#include "llvm/Support/Error.h"

namespace tftidy {

/// Refuses text that would exhaust the stack or the memory of MLIR's parser or printer: brackets
/// nested very deeply, directly or through aliases, and aliases or result numbers out of all
/// proportion.
llvm::Error checkLimits(const SourceText &source);

} // namespace tftidy
