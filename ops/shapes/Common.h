// Shape functions, and parts of them, that several families use.
#pragma once

#include "ops/schemas/SchemaTable.h"
#include "ops/shapes/Signature.h"

namespace tftidy::ops {

/// Output 0 has the shape and the contents of input 0.
void inferUnchanged(InferenceContext &c);
/// The same, and its value.
void inferIdentity(InferenceContext &c);
/// Output 0 has the shape in the attribute `shape`.
void inferFromShapeAttribute(InferenceContext &c);
/// The outputs have the shapes in the attribute `key`, which must list one for each.
void setListedShapes(InferenceContext &c, llvm::StringRef key);

} // namespace tftidy::ops
