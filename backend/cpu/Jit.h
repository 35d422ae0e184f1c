#pragma once

#include "mlir/IR/BuiltinOps.h"

#include <cstdint>
#include <memory>
#include <string>

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace tftidy::backend {

/// Runs passes that are spelt as for `opt`. `target` may be null.
void optimize(llvm::Module &module, llvm::TargetMachine *target, llvm::StringRef pipeline);

/// Compiles functions for this processor. Their code lives as long as it does.
class Jit {
public:
  /// Takes the function's parameters, eight bytes each.
  using Entry = void (*)(const std::uint64_t *arguments);
  /// Both give the same bits, unless the function allows its sums to be regrouped.
  enum class Effort : std::uint8_t { Quick, Vectorised };

  Jit();
  ~Jit();

  /// Consumes `module`, which `lowerToLlvm` must accept. No buffer that the function `name` writes
  /// may overlap another of its buffers.
  Entry compile(mlir::ModuleOp module, llvm::StringRef name, Effort effort);
  Entry compile(llvm::Module &module, llvm::StringRef name, Effort effort);
  /// The LLVM IR from which `compile` would make vectorised code.
  std::string print(mlir::ModuleOp module);

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace tftidy::backend
