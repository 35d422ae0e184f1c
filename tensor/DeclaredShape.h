#pragma once

#include "dialects/tf_type/TfType.h"
#include "tensor/PartialShape.h"

namespace tftidy {

/// What the `shape` attribute of a node of `op` declares. In two old ops an empty shape means
/// unknown, and not a scalar: in `Variable` always (ops/state_ops.cc), and in `Placeholder` up to
/// GraphDef version 21 (ops/array_ops.cc). `versions` is null for a graph that states none.
PartialShapeRef declaredShape(llvm::StringRef op, mlir::Attribute shape,
                              tf_type::VersionAttr versions);

} // namespace tftidy
