#pragma once

#include "importers/mlir/SourceText.h"

#include "llvm/Support/Error.h"
#include "mlir/IR/Block.h"

namespace tftidy {

/// Parses `source` into `block`, with no verification, and gives every op its source point.
llvm::Error parseText(SourceText source, mlir::Block &block, mlir::MLIRContext &context);

/// The location of a module that `source` implies but does not spell out.
mlir::Location startOf(const SourceText &source, mlir::MLIRContext &context);

} // namespace tftidy
