#pragma once

#include "diagnostics/FixReport.h"

#include "llvm/Support/raw_ostream.h"

namespace tftidy {

/// A row for each model that `fix` was given.
void writeStoreSummary(llvm::raw_ostream &os, const FixReport &report);

} // namespace tftidy
