#pragma once

#include "importers/protobuf/AttributeDecoder.h"
#include "ops/OpDef.h"

namespace tensorflow {
class OpDef;
} // namespace tensorflow

namespace tftidy {

/// The op that a model declares, in its list of ops or as the signature of a function.
OpDef decodeSignature(const tensorflow::OpDef &signature, OpDef::Origin origin,
                      AttributeDecoder &attributes, mlir::MLIRContext *context);

} // namespace tftidy
