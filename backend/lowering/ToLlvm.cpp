#include "backend/lowering/ToLlvm.h"

#include "backend/tensor/Failure.h"

#include "llvm/IR/Module.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

namespace tftidy::backend {

void approximateMath(mlir::ModuleOp module) {
  mlir::RewritePatternSet patterns(module.getContext());
  mlir::populateMathPolynomialApproximationPatterns(patterns, [](llvm::StringRef name) {
    return name == "math.exp" || name == "math.tanh" || name == "math.erf";
  });
  mlir::walkAndApplyPatterns(module, std::move(patterns));
}

/// LLVM has no intrinsics for these, and MLIR would spell some in ways that lose small arguments.
static void callLibm(mlir::ModuleOp module) {
  mlir::RewritePatternSet all(module.getContext());
  mlir::populateMathToLibmConversionPatterns(all);
  llvm::erase_if(all.getNativePatterns(), [](const auto &pattern) {
    return !llvm::is_contained({"math.acosh", "math.asinh", "math.atanh", "math.erf", "math.erfc",
                                "math.expm1", "math.log1p"},
                               pattern->getRootKind()->getStringRef());
  });
  mlir::walkAndApplyPatterns(module, std::move(all));
}

std::unique_ptr<llvm::Module> lowerToLlvm(mlir::ModuleOp module, llvm::LLVMContext &context,
                                          ConversionExtension extend) {
  mlir::MLIRContext *mlirContext = module.getContext();
  mlirContext->loadDialect<mlir::cf::ControlFlowDialect, mlir::LLVM::LLVMDialect>();
  mlir::registerBuiltinDialectTranslation(*mlirContext);
  mlir::registerLLVMDialectTranslation(*mlirContext);
  callLibm(module);

  mlir::LowerToLLVMOptions options(mlirContext);
  options.useBarePtrCallConv = true;
  mlir::LLVMTypeConverter types(mlirContext, options);
  mlir::RewritePatternSet patterns(mlirContext);
  mlir::LLVMConversionTarget target(*mlirContext);
  target.addLegalOp<mlir::ModuleOp>();
  if (extend)
    extend(types, patterns, target);
  mlir::populateAffineToStdConversionPatterns(patterns);
  mlir::populateSCFToControlFlowConversionPatterns(patterns);
  mlir::arith::populateArithToLLVMConversionPatterns(types, patterns);
  mlir::cf::populateControlFlowToLLVMConversionPatterns(types, patterns);
  mlir::populateFinalizeMemRefToLLVMConversionPatterns(types, patterns);
  mlir::populateFuncToLLVMConversionPatterns(types, patterns);
  mlir::populateMathToLLVMConversionPatterns(types, patterns);
  if (mlir::failed(mlir::applyFullConversion(module, target, std::move(patterns))))
    failMachine("a kernel could not be lowered to LLVM");

  llvm::SmallVector<mlir::UnrealizedConversionCastOp> casts;
  module.walk([&](mlir::UnrealizedConversionCastOp cast) { casts.push_back(cast); });
  mlir::reconcileUnrealizedCasts(casts);
  std::unique_ptr<llvm::Module> translated = mlir::translateModuleToLLVMIR(module, context);
  if (!translated)
    failMachine("a kernel could not be translated to LLVM");
  return translated;
}

} // namespace tftidy::backend
