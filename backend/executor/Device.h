#pragma once

#include "backend/lowering/Launch.h"

namespace tftidy::backend {

/// `result = left * right` for each of a batch. All three have rank 3 and one dtype. The result is
/// dense, and an operand may be transposed, or the same for the whole batch.
struct MatrixProduct {
  StridedView left;
  StridedView right;
  StridedView result;
};

/// How BLAS describes the matrices of an operand, if it can: by rows, or else by columns.
struct MatrixLayout {
  bool isTransposed;
  std::int64_t pitch;
};
inline std::optional<MatrixLayout> layoutOf(const StridedView &matrices) {
  for (int inner : {2, 1}) {
    int outer = 3 - inner;
    std::int64_t pitch =
        matrices.sizes[outer] == 1 ? matrices.sizes[inner] : matrices.strides[outer];
    if ((matrices.strides[inner] == 1 || matrices.sizes[inner] == 1) &&
        pitch >= matrices.sizes[inner])
      return MatrixLayout{inner == 1, pitch};
  }
  return std::nullopt;
}

/// How a window moves along one spatial axis. What lies outside the input is padding.
struct WindowAxis {
  std::int64_t inputSize;
  std::int64_t outputSize;
  std::int64_t windowSize;
  std::int64_t stride;
  std::int64_t dilation;
  std::int64_t paddingBefore;
};

/// A convolution, or one of its gradients. No tensor is empty. Images are [batch, space...,
/// channels], and the filter is [space..., input channels of a group, output channels].
struct Convolution {
  enum class Unknown : std::uint8_t { Output, Input, Filter };

  /// The tensor to compute. For a gradient, it and `output` stand for their gradients.
  Unknown unknown;
  Tensor input;
  Tensor filter;
  Tensor output;
  llvm::SmallVector<WindowAxis, 3> axes;
};

/// Something that runs kernels. For equal work it must give equal bits.
class Device {
public:
  virtual ~Device() = default;

  /// For people: "cpu".
  virtual std::string name() const = 0;
  /// Null if it works in the host's memory.
  virtual DeviceMemory *memory() = 0;

  /// Each returns false, having done nothing, if the device cannot do this. The host then runs the
  /// launch, and generated kernels do the work of the others.
  virtual bool run(const Launch &launch) = 0;
  virtual bool multiply(const MatrixProduct &product) = 0;
  virtual bool convolve(const Convolution &convolution) = 0;

  /// For people: what its libraries have done since it was last asked. Empty if it has none.
  virtual std::string takeLibraryReport() { return ""; }
  /// Waits for the work that it has been given, and throws if any of that failed.
  virtual void finish() {}
};

} // namespace tftidy::backend
