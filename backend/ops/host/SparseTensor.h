#pragma once

#include "backend/ops/host/Elements.h"

namespace tftidy::backend {

/// The three tensors that stand for a sparse one, checked to agree in their sizes.
struct SparseTensor {
  SparseTensor(const Tensor &indices, Tensor values, const Tensor &shape);
  SparseTensor(std::vector<Shape> places, Tensor values, Shape shape)
      : places(std::move(places)), values(std::move(values)), shape(std::move(shape)) {}
  /// From three inputs: `first`, and two more, each `step` on.
  static SparseTensor ofInputs(const OpKernelContext &op, int first, int step = 1) {
    return {op.input(first), op.input(first + step), op.input(first + (2 * step))};
  }

  /// Fails if a place is outside the shape.
  void requireInside() const;
  /// Fails unless the places are in row-major order, with none repeated.
  void requireOrdered() const;
  /// The entries, by the first `axes` of their coordinates.
  std::map<Shape, std::vector<std::int64_t>> groups(int axes) const;

  SparseTensor only(const DeviceContext &machine, llvm::ArrayRef<std::int64_t> entries) const;
  SparseTensor sorted(const DeviceContext &machine) const;
  /// The indices, the values and the shape.
  std::vector<Tensor> parts() const;
  /// Sets outputs as `ofInputs` takes inputs. The op may lack the last, for the shape.
  void setOutputs(OpKernelContext &op, int first = 0, int step = 1) const;

  std::vector<Shape> places; ///< The coordinates of each entry.
  Tensor values;
  Shape shape;
};

/// The rows of a matrix of indices.
std::vector<Shape> placesIn(const Tensor &indices);
/// Where `place` is in a row-major tensor. Fails if it is outside.
std::int64_t positionOf(const Shape &place, const Shape &shape);

} // namespace tftidy::backend
