#pragma once

#include "mlir/IR/BuiltinOps.h"

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace mlir {
class ConversionTarget;
class LLVMTypeConverter;
class RewritePatternSet;
} // namespace mlir

namespace tftidy::backend {

/// Replaces exp, tanh and erf on float32 with polynomials, which vectorise and are right to a few
/// units in the last place. MLIR's other approximations lose large or tiny arguments.
void approximateMath(mlir::ModuleOp module);

/// Translates functions of `scf`, `memref`, `arith` and `math` ops. A `memref` parameter becomes a
/// bare pointer. `extend` adds what other dialects need.
using ConversionExtension = llvm::function_ref<void(
    mlir::LLVMTypeConverter &, mlir::RewritePatternSet &, mlir::ConversionTarget &)>;
std::unique_ptr<llvm::Module> lowerToLlvm(mlir::ModuleOp module, llvm::LLVMContext &context,
                                          ConversionExtension extend = nullptr);

} // namespace tftidy::backend
