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
    require(op.intsInput(part + 1).without(axis) == op.intsInput(1).without(axis),
            "the shapes differ on another axis than {0}", axis);
    setInts(op, part, offset);
    offset[axis] += op.intsInput(part + 1)[axis];
  }
}

/// For each axis of the format `to`, where it is in the format `from`.
Shape placesOfAxes(llvm::StringRef from, llvm::StringRef to) {
  require((from.size() == 4 || from.size() == 5) && std::ranges::is_permutation(from, to) &&
              llvm::all_of(from, [&](char axis) { return from.count(axis) == 1; }),
          "{0} and {1} are not two orders of the axes of an image", quote(from), quote(to));
  return Shape(llvm::map_to_vector(to, [&](char axis) -> std::int64_t { return from.find(axis); }));
}

void permuteByFormat(OpKernelContext &op) {
  const Tensor &input = op.input(0);
  llvm::StringRef from = op.stringAttribute("src_format");
  Shape places = placesOfAxes(from, op.stringAttribute("dst_format"));
  // A shorter input has only the spatial axes.
  if (input.size(0) == places.rank() - 2) {
    auto isSpatial = [](char axis) { return axis != 'N' && axis != 'C'; };
    llvm::erase_if(places, [&](std::int64_t place) { return !isSpatial(from[place]); });
    for (std::int64_t &place : places)
      place = llvm::count_if(from.take_front(place), isSpatial);
  }
  requireShape(input, input.rank() == 1 ? Shape{places.rank()} : Shape{places.rank(), 2},
               "its input");
  op.setOutput(gatherRows(op.machine, asMatrix(input, 1), Tensor::ofInts(DType::I64, places))
                   .reshaped(input.shape()));
}

void mapAxesByFormat(OpKernelContext &op) {
  Shape places = placesOfAxes(op.stringAttribute("dst_format"), op.stringAttribute("src_format"));
  std::vector<std::int64_t> axes = op.input(0).ints();
  for (std::int64_t &axis : axes)
    axis = places[llvm::mod(axis, places.rank())];
  op.setOutput(Tensor::ofInts(op.outputType(), op.input(0).shape(), axes));
}

void unravelIndex(OpKernelContext &op) {
  Shape positions = op.intsInput(0);
  requireRank(op.input(1), 1, "the shape");
  Shape shape = op.intsInput(1);
  require(shape.count() > 0 && !positions.empty(), "it has no indices, or nothing to index");
  Shape coordinates;
  for (int axis = 0; axis < shape.rank(); ++axis)
    for (std::int64_t position : positions) {
      requireIndex(position, shape.count());
      coordinates.push_back(position / shape.from(axis + 1).count() % shape[axis]);
    }
  op.setOutput(
      Tensor::ofInts(op.outputType(), Shape{shape.rank()} + op.input(0).shape(), coordinates));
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
  ops.add("DataFormatVecPermute", permuteByFormat);
  ops.add("DataFormatDimMap", mapAxesByFormat);
  ops.add("UnravelIndex", unravelIndex);
}

} // namespace tftidy::backend
