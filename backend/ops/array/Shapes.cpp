// Ops that look at a shape, or give a buffer another one.
#include "backend/ops/Operands.h"

namespace tftidy::backend {
namespace {

void reshape(OpKernelContext &op) {
  Shape shape = op.intsInput(1);
  if (auto *unknown = llvm::find(shape, -1); unknown != shape.end()) {
    // Where a size is 0, the others still tell what the unknown one is.
    bool hasZero = llvm::is_contained(shape, 0);
    auto product = [&](Shape sizes) {
      llvm::erase_if(sizes, [&](std::int64_t size) { return hasZero && size == 0; });
      return sizes.count();
    };
    std::int64_t known = product(shape.without(unknown - shape.begin()));
    std::int64_t total = product(op.input(0).shape());
    require(total % known == 0, "{0} cannot take the shape {1}", op.input(0), shape);
    *unknown = total / known;
  }
  op.setOutput(op.input(0).reshaped(shape));
}

void squeeze(OpKernelContext &op) {
  const Tensor &input = op.input(0);
  Shape axes = op.intsAttribute("squeeze_dims");
  for (std::int64_t &axis : axes) {
    axis = normalizeAxis(axis, input.rank());
    require(input.size(axis) == 1, "axis {0} of {1} cannot be squeezed", axis, input);
  }
  Shape shape;
  for (auto [axis, size] : llvm::enumerate(input.shape()))
    if (size != 1 || (!axes.empty() && !llvm::is_contained(axes, axis)))
      shape.push_back(size);
  op.setOutput(input.reshaped(shape));
}

void expandDims(OpKernelContext &op) {
  const Shape &shape = op.input(0).shape();
  int axis = normalizeAxis(op.intInput(1), shape.rank() + 1);
  op.setOutput(op.input(0).reshaped(shape.before(axis) + Shape{1} + shape.from(axis)));
}

void bitcast(OpKernelContext &op) {
  const Tensor &input = op.input(0);
  unsigned from = widthOf(input.dtype());
  unsigned to = widthOf(op.outputType());
  Shape shape = input.shape();
  if (to != 0 && from > to)
    shape.push_back(from / to);
  else if (from < to && !shape.empty())
    shape.pop_back();
  op.setOutput(input.bitcast(op.outputType(), shape));
}

void broadcastGradientArgs(OpKernelContext &op) {
  Shape shapes[] = {op.intsInput(0), op.intsInput(1)};
  int rank = broadcastShapes(shapes[0], shapes[1]).rank();
  for (int side : {0, 1}) {
    Shape axes;
    Shape padded = Shape(rank - shapes[side].rank(), 1) + shapes[side];
    for (int axis = 0; axis < rank && shapes[0] != shapes[1]; ++axis)
      if (padded[axis] == 1)
        axes.push_back(axis);
    setInts(op, side, axes);
  }
}

void concatOffset(OpKernelContext &op) {
  int rank = op.intsInput(1).rank();
  int axis = normalizeAxis(op.intInput(0), rank);
  Shape offset(rank, 0);
  for (int part = 0; part < op.outputCount(); ++part) {
    requireShape(op.input(part + 1), {rank}, "each shape");
    setInts(op, part, offset);
    offset[axis] += op.intsInput(part + 1)[axis];
  }
}

} // namespace

void addShapeOps(OpLibrary &ops) {
  ops.add("Shape ShapeN", [](OpKernelContext &op) {
    for (int index = 0; index < op.outputCount(); ++index)
      setInts(op, index, op.input(index).shape());
  });
  ops.add("Size", [](OpKernelContext &op) {
    op.setOutput(Tensor::ofInt(op.outputType(), op.input(0).count()));
  });
  ops.add("Rank",
          [](OpKernelContext &op) { op.setOutput(Tensor::ofInt(DType::I32, op.input(0).rank())); });
  ops.add("Reshape", reshape);
  ops.add("Squeeze", squeeze);
  ops.add("ExpandDims", expandDims);
  ops.add("Bitcast", bitcast);
  ops.add("BroadcastArgs", [](OpKernelContext &op) {
    setInts(op, 0, broadcastShapes(op.intsInput(0), op.intsInput(1)));
  });
  ops.add("BroadcastGradientArgs", broadcastGradientArgs);
  ops.add("ConcatOffset", concatOffset);
}

} // namespace tftidy::backend
