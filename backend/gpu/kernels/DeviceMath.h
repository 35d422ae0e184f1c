#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace tftidy::backend {

/// Spells out, in plain arithmetic, the functions that a GPU has no instruction for, so that no
/// kernel needs libdevice. False if one is left: of float64, pow, fmod, sin, cos, tan, erf and
/// erfc.
bool expandMath(mlir::ModuleOp module);

} // namespace tftidy::backend
