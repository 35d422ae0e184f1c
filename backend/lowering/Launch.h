#pragma once

#include "backend/lowering/Formula.h"
#include "backend/tensor/StridedView.h"

#include "llvm/ADT/SmallString.h"

namespace tftidy::backend {

/// All that decides the code of a kernel. Sizes, strides and addresses are its arguments.
struct KernelSpec {
  enum class Stride : std::uint8_t { Zero, One, Any };
  enum class Addressing : std::uint8_t {
    Strided,  ///< An operand of the `linalg.generic`.
    Computed, ///< The body works out the address, as a stride is negative.
    Indexed,  ///< The same, with the launch's index as a part of it.
    Position,
    Immediate,
  };
  struct Operand {
    DType dtype;
    Addressing addressing;
    llvm::SmallVector<Stride, 6> strides;
    /// True if the formula sees it and the operand before it as one complex number.
    bool isImaginary = false;
  };

  /// Equal for equal code.
  llvm::SmallString<64> key() const;
  int rank() const { return static_cast<int>(isSequential.size()); }

  Formula formula;
  Reducer reducer;
  /// The formula's inputs, then the indices if there are any, then the outputs.
  llvm::SmallVector<Operand, 4> operands;
  unsigned inputCount;
  bool hasIndices;
  /// For each loop, outermost first: true if two of its trips can write the same element.
  llvm::SmallVector<bool, 6> isSequential;
};

/// One run of a formula over every point of `sizes`. Without a reducer, each result is stored in
/// its output; with one, there is one output, and the result is combined with what that holds.
struct Launch {
  /// Broadcasts the operands to one shape, and merges and orders the loops, so that launches which
  /// differ in rank or in layout can still share a kernel. At least one loop is left.
  Launch(Formula formula, Reducer reducer, llvm::ArrayRef<StridedView> inputs,
         llvm::ArrayRef<StridedView> outputs, const StridedView *indices = nullptr);

  /// Puts the real and the imaginary parts in place of each complex operand. There is no reducer.
  void splitComplexOperands();

  unsigned firstOutput() const { return inputCount + (hasIndices ? 1 : 0); }
  bool isSequential(int loop) const;
  KernelSpec spec() const;

  /// The arguments of the kernel for `spec`, eight bytes each: the sizes, and then for each operand
  /// its address, offset, strides and index stride, as far as its addressing needs them. They
  /// serve as well for a part of the launch, in which `loop` runs from `first` for `size` trips.
  struct Part {
    int loop;
    std::int64_t first;
    std::int64_t size;
  };
  using Arguments = llvm::SmallVector<std::uint64_t, 24>;
  Arguments arguments(const KernelSpec &spec, DeviceMemory *memory, Part part) const;
  Arguments arguments(const KernelSpec &spec, DeviceMemory *memory) const {
    return arguments(spec, memory, {0, 0, sizes[0]});
  }

  Formula formula;
  Reducer reducer;
  llvm::SmallVector<StridedView, 4> operands; ///< In the order of `KernelSpec::operands`.
  unsigned inputCount;
  bool hasIndices;
  Shape sizes;
  /// The op that asks for it, which names the kernel for people.
  llvm::StringRef name = "kernel";

private:
  void simplifyLoops();

  llvm::SmallVector<unsigned, 2> imaginaryOperands;
};

} // namespace tftidy::backend
