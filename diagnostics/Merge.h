#pragma once

#include "diagnostics/Finding.h"

#include "llvm/Support/Error.h"

namespace tftidy {

/// One report of all the files of `parts`, in the order that a search would find them in. If the
/// parts are shards, each of the set must be there once: a lost one would pass for a clean one.
llvm::Expected<Report> merge(std::vector<Report> parts);

/// Puts them in the order that `merge` does.
void sortPassedOver(Report &report);

} // namespace tftidy
