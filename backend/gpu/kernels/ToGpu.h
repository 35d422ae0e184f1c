#pragma once

#include "backend/gpu/kernels/Mapping.h"

#include "mlir/IR/BuiltinOps.h"

namespace tftidy::backend {

/// Replaces the function that `lowerToLinalg` made with a `gpu.module` that holds one `gpu.func` of
/// the same name. It is to be launched with the grid and the arguments of its `Distribution`.
void lowerToGpu(mlir::ModuleOp module, const KernelSpec &spec, const Mapping &mapping);

/// Moves each kernel up into `module` itself, where `lowerToLlvm` looks for it.
void dissolveGpuModules(mlir::ModuleOp module);

/// "Relu_3": letters, digits and underscores alone, whatever `op` holds.
std::string kernelNameFor(llvm::StringRef op, std::size_t number);

} // namespace tftidy::backend
