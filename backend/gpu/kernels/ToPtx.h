#pragma once

#include "mlir/IR/BuiltinOps.h"

#include <memory>
#include <string>

namespace llvm {
class LLVMContext;
class Module;
class TargetMachine;
} // namespace llvm

namespace tftidy::backend {

/// Consumes what `lowerToGpu` left, and gives LLVM IR with NVVM's intrinsics. A card and the
/// emulator both start from this.
std::unique_ptr<llvm::Module> lowerToNvvm(mlir::ModuleOp module, llvm::LLVMContext &context);

class PtxWriter {
public:
  /// For a card of that compute capability, such as 90. PTX for an older one runs on it too, so a
  /// capability that LLVM does not know gets the nearest below it.
  explicit PtxWriter(int capability);
  ~PtxWriter();

  /// Optimises `module`. Each operation is rounded by itself, as on the host.
  std::string write(llvm::Module &module);

private:
  std::unique_ptr<llvm::TargetMachine> target;
};

} // namespace tftidy::backend
