// Turns MLIR attributes into AttrValues: those that a protobuf imports to, and those of MLIR files.
#pragma once

#include "ops/OpDef.h"

#include "llvm/Support/Error.h"
#include "mlir/IR/Attributes.h"

namespace tensorflow {
class AttrValue;
class OpDef;
} // namespace tensorflow

namespace tftidy {

/// Replaces the content of `value`. The error says what no AttrValue can hold; the caller knows the
/// attribute's name and adds it.
llvm::Error encodeAttribute(mlir::Attribute attribute, tensorflow::AttrValue &value);

/// Writes the op as an entry of a `stripped_op_list`. A default tensor or function, which the op
/// table does not keep, is left out.
void encodeSignature(const OpDef &op, tensorflow::OpDef &signature);

} // namespace tftidy
