// The one place where a fix meets the form of the file.
#pragma once

#include "fixer/patch/Patch.h"

namespace tftidy {

/// For the `tfpb` form of a protobuf.
void applyToFlatGraph(const Patch &patch);
/// For plain `tf` functions and executor graphs.
void applyToMlir(const Patch &patch);

} // namespace tftidy
