#pragma once

#include "diagnostics/Finding.h"

#include "llvm/Support/Error.h"

namespace tftidy {

/// Takes a `ReadError`, or any other error that keeps a file from being dealt with.
Failure failureOf(llvm::StringRef path, llvm::Error error);

/// "FILE:LINE:COLUMN: CAUSE", for a job that ends at its first failure.
llvm::Error toError(const Failure &failure);

} // namespace tftidy
