// The one place where a fix meets the form of the file.
#pragma once

#include "fixer/patch/Patch.h"

#include "mlir/IR/IRMapping.h"

namespace tftidy {

// Where `copies` has a copy of an op or a value, that is changed or used in place of the original.

/// For the `tfpb` form of a protobuf.
void applyToFlatGraph(const Patch &patch, const mlir::IRMapping &copies = {});
/// For plain `tf` functions and executor graphs.
void applyToMlir(const Patch &patch, const mlir::IRMapping &copies = {});

} // namespace tftidy
