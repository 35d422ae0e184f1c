#pragma once

#include "backend/executor/Device.h"

#include <functional>

namespace tftidy::backend {

/// Launches kernels on the host, or on an accelerator if it has one. Sessions that share a
/// context share its compiled kernels. It must outlive every tensor that it has worked on.
///
/// Operands broadcast against each other. An output that is broadcast along an axis is written once
/// for each point of that axis, in order.
class DeviceContext {
public:
  DeviceContext(std::unique_ptr<Device> host, std::unique_ptr<Device> accelerator,
                std::uint64_t memoryLimit);

  /// Its numbers are not set. Fails if it alone would pass the limit on memory.
  Tensor allocate(DType dtype, Shape shape) const;
  /// For strings, those of 0 are empty.
  Tensor filled(DType dtype, const Shape &shape, double number);
  /// A dense copy.
  Tensor copyOf(const StridedView &view);
  /// The tensor itself, if it has that dtype.
  Tensor cast(const Tensor &tensor, DType dtype);

  /// `outputs = formula(inputs)`.
  void map(Formula formula, llvm::ArrayRef<StridedView> inputs,
           llvm::ArrayRef<StridedView> outputs);
  /// The same, into a new tensor.
  Tensor compute(DType dtype, Formula formula, llvm::ArrayRef<StridedView> inputs);
  /// The same, where some views are `indexed`. The caller has checked the `indices`, which are
  /// int64. Repeated ones take effect in order.
  void mapIndexed(Formula formula, const StridedView &indices, llvm::ArrayRef<StridedView> inputs,
                  llvm::ArrayRef<StridedView> outputs);
  /// Combines each `formula(inputs)` with what `total` holds.
  void accumulate(Reducer reducer, Formula formula, llvm::ArrayRef<StridedView> inputs,
                  const StridedView &total);
  /// The same, into a new tensor of `shape`, which has size 1 on the axes to reduce.
  Tensor reduce(DType dtype, const Shape &shape, Reducer reducer, Formula formula,
                llvm::ArrayRef<StridedView> inputs);

  /// For every dtype, and bit for bit. `from` broadcasts to `to`.
  void copy(const StridedView &to, const StridedView &from, const StridedView *indices = nullptr);

  void multiply(const MatrixProduct &product);
  /// False if no library does it.
  bool convolve(const Convolution &convolution);
  /// Waits for the accelerator, and throws if it has failed.
  void finish() { (accelerator ? accelerator : host)->finish(); }

  /// The device that does the arithmetic.
  std::string name() const { return (accelerator ? accelerator : host)->name(); }
  bool hasAccelerator() const { return accelerator != nullptr; }
  std::uint64_t memoryLimit() const { return mostBytes; }

  /// How many ops have run, by where they did their work.
  struct Tally {
    std::uint64_t onAccelerator = 0;
    std::uint64_t onHost = 0;
    /// The ops with arithmetic that the accelerator declined.
    llvm::SmallVector<std::string> declined;
  };
  const Tally &tally() const { return counts; }
  /// Each starts its count again.
  Tally takeTally() { return std::exchange(counts, {}); }
  std::string takeLibraryReport() { return accelerator ? accelerator->takeLibraryReport() : ""; }
  /// The executor calls these around each op.
  void beginOp(llvm::StringRef name);
  void endOp();

  /// If set, it sees each launch before that runs.
  std::function<void(const Launch &)> onLaunch;

private:
  void run(Launch launch);
  void accumulateComplex(Reducer reducer, Formula formula, llvm::ArrayRef<StridedView> inputs,
                         const StridedView &total);
  void multiplyComplex(const MatrixProduct &product);
  void dispatch(Launch &launch, bool staysOnHost);

  std::unique_ptr<Device> host;
  std::unique_ptr<Device> accelerator;
  std::uint64_t mostBytes;
  Tally counts;
  llvm::StringRef opName = "kernel";
  bool hasUsedAccelerator = false;
};

} // namespace tftidy::backend
