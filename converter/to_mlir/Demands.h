// What TensorFlow's own definitions of its MLIR ops ask for, beyond what a GraphDef does. The lists
// name the ops that its verifier rejects otherwise.
#pragma once

#include "dialects/ops/OpDef.h"

namespace tftidy::to_mlir {

/// True if the op cannot take a ref where it wants a value.
bool rejectsRefs(const OpDef &op);

/// True if even the attributes that have a default must be present.
bool needsDefaults(const OpDef &op);

/// True if an attribute must say how long each of its lists of operands or results is.
bool needsSegmentSizes(const OpDef &op);

} // namespace tftidy::to_mlir
