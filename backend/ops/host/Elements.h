// Moving elements of any dtype on the host, for ops that do no arithmetic on them.
#pragma once

#include "backend/executor/OpKernelContext.h"

namespace tftidy::backend {

/// The elements of a tensor of numbers or strings, each as its bytes. The tensor must outlive it.
class Elements {
public:
  explicit Elements(const Tensor &tensor);

  llvm::StringRef operator[](std::int64_t index) const {
    return width == 0 ? llvm::StringRef(strings[index]) : bytes.substr(index * width, width);
  }

  /// A text that is the same for two runs of `count` elements just if their bytes are.
  std::string key(std::int64_t first, std::int64_t count) const;

private:
  std::size_t width;
  llvm::StringRef bytes;
  llvm::ArrayRef<std::string> strings;
};

/// Collects the elements of a tensor whose size is not known beforehand, within the limit on
/// memory.
class TensorBuilder {
public:
  TensorBuilder(const DeviceContext &machine, DType dtype) : machine(machine), dtype(dtype) {}

  /// Takes an element's bytes, as `Elements` gives them.
  void add(llvm::StringRef element);
  /// The type of `number` must have the dtype's layout.
  void addNumber(auto number) {
    add(llvm::StringRef(reinterpret_cast<const char *>(&number), sizeof(number)));
  }

  std::int64_t count() const { return added; }
  Tensor finish(Shape shape);
  Tensor finish() { return finish({added}); }

private:
  const DeviceContext &machine;
  DType dtype;
  std::int64_t added = 0;
  std::uint64_t spent = 0;
  std::string bytes;
  std::vector<std::string> strings;
};

/// Fails if `count` things of `bytesEach` would pass the limit on memory.
void requireRoom(const DeviceContext &machine, std::uint64_t count, std::uint64_t bytesEach);

/// The coordinates of element `position` of a row-major tensor that has such an element.
Shape coordinatesOf(std::int64_t position, const Shape &shape);

/// The elements at `positions` of the flattened tensor. A negative position gives a zero.
Tensor pick(const DeviceContext &machine, const Tensor &tensor,
            llvm::ArrayRef<std::int64_t> positions, Shape shape);

Tensor pick(const DeviceContext &machine, const Tensor &tensor,
            llvm::ArrayRef<std::int64_t> positions);
/// The elements of a real dtype, in a type that rounds none of them.
std::vector<long double> exactNumbers(const Tensor &tensor);

/// The tensor's value, which no later write to a ref variable will change.
Tensor snapshotOf(DeviceContext &machine, const Tensor &tensor);

/// Tensors of one dtype and shape, along a new first axis.
Tensor stack(DeviceContext &machine, DType dtype, const Shape &shape, llvm::ArrayRef<Tensor> parts);

/// Tensors of one dtype along their first axis. `rowShape` is what follows that.
Tensor concatenate(DeviceContext &machine, DType dtype, const Shape &rowShape,
                   llvm::ArrayRef<Tensor> parts);

/// The inverse: runs of rows, which must use them all.
std::vector<Tensor> splitRows(const Tensor &tensor, const Tensor &lengths);

} // namespace tftidy::backend
