#pragma once

#include "analyzer/Analyses.h"

namespace tftidy {

/// The names that a ref variable could be known by: one if that is clear, and otherwise none or
/// several. Where node names are not keys, the name is the `shared_name`; else what `_class` says,
/// on the variable or else on the Identity that reads it; else that of the location.
llvm::SmallVector<llvm::StringRef, 1> possibleNamesOf(const Node &variable, Analyses &analyses);

} // namespace tftidy
