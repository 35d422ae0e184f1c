#pragma once

#include "converter/to_mlir/Outputs.h"

#include "mlir/IR/Builders.h"

namespace tftidy::to_mlir {

/// Writes `body` as one `tf_executor.graph`, and returns its results. `order` has each node of the
/// body after its inputs, but for those of a NextIteration.
llvm::Expected<mlir::ValueRange>
writeExecutorGraph(const Body &body, llvm::ArrayRef<const Node *> order, const Outputs &outputs,
                   mlir::ValueRange arguments, mlir::OpBuilder &builder);

} // namespace tftidy::to_mlir
