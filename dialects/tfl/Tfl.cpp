#include "dialects/tfl/Tfl.h"

#include "dialects/tfl/TflDialect.cpp.inc"

#include "llvm/ADT/TypeSwitch.h"
#include "mlir/IR/DialectImplementation.h"

#define GET_TYPEDEF_CLASSES
#include "dialects/tfl/TflTypes.cpp.inc"

#define GET_OP_CLASSES
#include "dialects/tfl/TflOps.cpp.inc"

namespace tftidy::tfl {

void TflDialect::initialize() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "dialects/tfl/TflTypes.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "dialects/tfl/TflOps.cpp.inc"
      >();
  allowUnknownOperations();
}

} // namespace tftidy::tfl
