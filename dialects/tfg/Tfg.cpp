#include "dialects/tfg/Tfg.h"

#include "dialects/tfg/RegionVerifiers.h"
#include "dialects/tfg/TfgDialect.cpp.inc"

#include "llvm/ADT/TypeSwitch.h"
#include "mlir/IR/DialectImplementation.h"

#define GET_ATTRDEF_CLASSES
#include "dialects/tfg/TfgAttributes.cpp.inc"

#define GET_OP_CLASSES
#include "dialects/tfg/TfgOps.cpp.inc"

namespace tftidy::tfg {

void TfgDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "dialects/tfg/TfgAttributes.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "dialects/tfg/TfgOps.cpp.inc"
      >();
  allowUnknownOperations();
}

} // namespace tftidy::tfg
