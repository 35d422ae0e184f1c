// The form that `tf_executor.island` and `tfl.control_node` share:
//   (controls)? region attributes
//   (controls)? KEYWORD generic-op attributes
#pragma once

#include "mlir/IR/OpImplementation.h"

namespace tftidy {

struct WrapperSyntax {
  llvm::StringRef keyword;
  llvm::StringRef terminatorName;

  mlir::ParseResult parse(mlir::OpAsmParser &parser, mlir::OperationState &state,
                          mlir::Type control) const;
  void print(mlir::OpAsmPrinter &printer, mlir::Operation *op) const;
};

} // namespace tftidy
