// When two types may describe the same value. Shapes and subtypes are often only partly known.
#pragma once

#include "mlir/IR/Types.h"

namespace tftidy::tf_type {

/// True if both have one dtype and their shapes can agree. The subtypes of resources must be
/// compatible too where both are known; those of variants are only hints. A ref is not its value.
bool areCastCompatible(mlir::Type a, mlir::Type b);

/// As `areCastCompatible`, but refs count as their values, and shapes need only broadcast.
bool areBroadcastCompatible(mlir::Type a, mlir::Type b);

} // namespace tftidy::tf_type
