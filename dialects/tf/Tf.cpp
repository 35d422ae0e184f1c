#include "dialects/tf/Tf.h"

#include "dialects/tf/TfDialect.cpp.inc"

#include "mlir/IR/DialectImplementation.h"

#define GET_OP_CLASSES
#include "dialects/tf/TfOps.cpp.inc"

using namespace mlir;

namespace tftidy::tf {

void TfDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "dialects/tf/TfOps.cpp.inc"
      >();
  allowUnknownOperations();
}

// Until 2021, what is now `tf_type` was part of this dialect.

Type TfDialect::parseType(DialectAsmParser &parser) const {
  return getContext()->getOrLoadDialect<tf_type::TfTypeDialect>()->parseType(parser);
}

Attribute TfDialect::parseAttribute(DialectAsmParser &parser, Type type) const {
  return getContext()->getOrLoadDialect<tf_type::TfTypeDialect>()->parseAttribute(parser, type);
}

} // namespace tftidy::tf
