// In MLIR the types are the truth, and the attributes that repeat them may be absent or stale. In a
// GraphDef it is the other way round.
#pragma once

#include "dialects/tf_type/TfType.h"
#include "ops/OpDef.h"

#include "mlir/IR/OperationSupport.h"
#include "mlir/IR/TypeRange.h"

#include <string>

namespace tftidy::to_graphdef {

/// Sets each attribute of `op` that follows from the types: `T`, `N`, `Tin`, `shape` and so on. One
/// that is absent and has its default stays absent. Returns how a function names each result, such
/// as "sum:0"; nothing if the results do not suit the op.
std::vector<std::string> deriveAttributes(const OpDef &op, mlir::TypeRange inputs,
                                          mlir::TypeRange outputs, mlir::NamedAttrList &attributes,
                                          mlir::MLIRContext *context);

/// Unknown for a type that is not a ranked tensor.
tf_type::ShapeAttr shapeOf(mlir::Type type);

} // namespace tftidy::to_graphdef
