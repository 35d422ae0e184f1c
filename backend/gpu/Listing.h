#pragma once

#include "backend/executor/Device.h"

#include "llvm/ADT/StringSet.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

#include <set>

namespace tftidy::backend {

/// Gathers the kernels of a run into one module, for people to read.
class Listing {
public:
  /// Every device starts from `Linalg`. `Llvm` is for this processor.
  enum class Stage : std::uint8_t { Linalg, Llvm, Gpu, Ptx };

  explicit Listing(Stage stage);

  bool isForGpu() const { return stage == Stage::Gpu || stage == Stage::Ptx; }
  /// Adds the kernel for `launch`, unless it is there.
  void add(const Launch &launch);
  /// A device that lists what a GPU would be given, and then leaves it to the host.
  std::unique_ptr<Device> makeListener();

  /// Consumes the kernels. `capability` is that of the card, for PTX.
  std::string print(int capability);

private:
  Stage stage;
  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  mlir::OwningOpRef<mlir::ModuleOp> all;
  llvm::StringSet<> keys;
  std::size_t kernelCount = 0;
  std::set<std::string> leftToHost;
};

} // namespace tftidy::backend
