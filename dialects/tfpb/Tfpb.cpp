#include "dialects/tfpb/Tfpb.h"

#include "dialects/tfpb/TfpbDialect.cpp.inc"

#include "mlir/IR/OpImplementation.h"

#define GET_ATTRDEF_CLASSES
#include "dialects/tfpb/TfpbAttributes.cpp.inc"

#define GET_OP_CLASSES
#include "dialects/tfpb/TfpbOps.cpp.inc"

namespace tftidy::tfpb {

void TfpbDialect::initialize() {
  addAttributes<TensorAttr>();
  addOperations<
#define GET_OP_LIST
#include "dialects/tfpb/TfpbOps.cpp.inc"
      >();
}

} // namespace tftidy::tfpb
