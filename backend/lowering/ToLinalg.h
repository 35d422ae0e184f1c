#pragma once

#include "backend/lowering/Launch.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace tftidy::backend {

/// A module with one function, `name`, that holds one `linalg.generic` on buffers. Its parameters
/// are those of `Launch::arguments`: a `memref` of rank 0 for each address, an `i64` for an
/// immediate, and an `index` for all else. Every device starts from this.
mlir::OwningOpRef<mlir::ModuleOp> lowerToLinalg(mlir::MLIRContext &context, const KernelSpec &spec,
                                                llvm::StringRef name);

/// Replaces the `linalg` ops of `module` with sequential `scf.for` loops.
void lowerToLoops(mlir::ModuleOp module);

} // namespace tftidy::backend
