#include "dialects/tf_executor/TfExecutor.h"

#include "dialects/tf_executor/TfExecutorDialect.cpp.inc"

#include "llvm/ADT/TypeSwitch.h"
#include "mlir/IR/DialectImplementation.h"

#define GET_TYPEDEF_CLASSES
#include "dialects/tf_executor/TfExecutorTypes.cpp.inc"

#define GET_OP_CLASSES
#include "dialects/tf_executor/TfExecutorOps.cpp.inc"

namespace tftidy::tf_executor {

void TfExecutorDialect::initialize() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "dialects/tf_executor/TfExecutorTypes.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "dialects/tf_executor/TfExecutorOps.cpp.inc"
      >();
}

FetchOp GraphOp::getFetch() { return mlir::cast<FetchOp>(getBody()->back()); }

YieldOp IslandOp::getYield() { return mlir::cast<YieldOp>(getBody()->back()); }

NextIterationSourceOp NextIterationSinkOp::getSource() {
  return getToken().getDefiningOp<NextIterationSourceOp>();
}

} // namespace tftidy::tf_executor
