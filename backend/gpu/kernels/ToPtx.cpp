#include "backend/gpu/kernels/ToPtx.h"

#include "backend/cpu/Jit.h"
#include "backend/gpu/kernels/ToGpu.h"
#include "backend/lowering/ToLlvm.h"

#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "mlir/Conversion/GPUToNVVM/GPUToNVVMPass.h"
#include "mlir/Target/LLVMIR/Dialect/NVVM/NVVMToLLVMIRTranslation.h"
#include "mlir/Transforms/DialectConversion.h"

#include <mutex>

namespace tftidy::backend {

constexpr int oldestCapability = 50;

std::unique_ptr<llvm::Module> lowerToNvvm(mlir::ModuleOp module, llvm::LLVMContext &context) {
  // By name, as the dialect's header takes twenty seconds to parse.
  if (!module.getContext()->getLoadedDialect("nvvm")) {
    mlir::registerNVVMDialectTranslation(*module.getContext());
    module.getContext()->getOrLoadDialect("nvvm");
  }
  dissolveGpuModules(module);
  auto addGpuOps = [](mlir::LLVMTypeConverter &types, mlir::RewritePatternSet &patterns,
                      mlir::ConversionTarget &target) {
    mlir::configureGpuToNVVMTypeConverter(types);
    mlir::populateGpuToNVVMConversionPatterns(types, patterns);
    // The others would call libdevice even for `fabs`.
    llvm::erase_if(patterns.getNativePatterns(), [](const auto &pattern) {
      std::optional<mlir::OperationName> root = pattern->getRootKind();
      return !root || root->getDialectNamespace() != "gpu";
    });
    target.addLegalDialect("nvvm");
  };
  std::unique_ptr<llvm::Module> lowered = lowerToLlvm(module, context, addGpuOps);
  optimize(*lowered, nullptr, "function(instsimplify,early-cse,dce)");
  return lowered;
}

PtxWriter::PtxWriter(int capability) {
  if (capability < oldestCapability)
    failMachine("compute capability {0}.{1} is too old; the least is {2}.0", capability / 10,
                capability % 10, oldestCapability / 10);
  // Registering is not safe from two threads at once, and `check` has one for each file.
  static std::once_flag isRegistered;
  std::call_once(isRegistered, [] {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
  });
  llvm::Triple triple("nvptx64-nvidia-cuda");
  std::string error;
  const llvm::Target *nvptx = llvm::TargetRegistry::lookupTarget(triple, error);
  std::unique_ptr<llvm::MCSubtargetInfo> chips(nvptx->createMCSubtargetInfo(triple, "", ""));
  while (!chips->isCPUStringValid(formatMessage("sm_{0}", capability)))
    --capability;
  llvm::TargetOptions options;
  options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  target.reset(nvptx->createTargetMachine(triple, formatMessage("sm_{0}", capability), "", options,
                                          std::nullopt));
}

PtxWriter::~PtxWriter() = default;

std::string PtxWriter::write(llvm::Module &module) {
  module.setTargetTriple(target->getTargetTriple());
  module.setDataLayout(target->createDataLayout());
  for (llvm::Function &function : module)
    for (llvm::Argument &parameter : function.args())
      if (!function.isDeclaration() && parameter.getType()->isPointerTy())
        parameter.addAttr(llvm::Attribute::NoAlias);
  // ptxas unrolls and schedules. `function-attrs` finds the buffers that are only read.
  optimize(module, target.get(),
           "function(instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(loop-rotate,licm),"
           "early-cse,instcombine<no-verify-fixpoint>,simplifycfg),cgscc(function-attrs)");

  llvm::SmallString<0> text;
  llvm::raw_svector_ostream os(text);
  llvm::legacy::PassManager passes;
  if (target->addPassesToEmitFile(passes, os, nullptr, llvm::CodeGenFileType::AssemblyFile))
    failMachine("a kernel could not be written as PTX");
  passes.run(module);
  return text.str().str();
}

} // namespace tftidy::backend
