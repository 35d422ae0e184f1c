// Ops that rearrange the indices of sparse tensors.

#include "backend/ops/Families.h"
#include "backend/ops/host/SparseTensor.h"

namespace tftidy::backend {
namespace {

using Positions = std::vector<std::int64_t>;

Shape shapeInput(const OpKernelContext &op, int index) {
  requireRank(op.input(index), 1, "the shape");
  return op.intsInput(index);
}

/// Where each row of `indices` is in a row-major tensor of `shape`.
Positions flatten(const Tensor &indices, const Shape &shape, bool mustBeInside) {
  requireShape(indices, {-1, shape.rank()}, "the indices");
  require(shape.rank() > 0 || indices.size(0) <= 1, "a scalar has only one element");
  std::vector<std::int64_t> coordinates = indices.ints();
  Positions positions(indices.size(0));
  for (auto [index, coordinate] : llvm::enumerate(coordinates)) {
    std::int64_t size = shape[index % shape.size()];
    if (mustBeInside)
      requireIndex(coordinate, size);
    std::int64_t &position = positions[index / shape.size()];
    position = (static_cast<std::uint64_t>(position) * size) + coordinate;
  }
  return positions;
}

void toDense(OpKernelContext &op) {
  const Tensor &indices = op.input(0);
  const Tensor &values = op.input(2);
  Shape shape = shapeInput(op, 1);
  requireRank(op.input(3), 0, "the default");
  Tensor dense = op.allocateOutput(0, shape);
  Positions positions =
      flatten(indices.rank() < 2 ? indices.reshaped({indices.count(), 1}) : indices, shape,
              /*mustBeInside=*/true);
  if (values.rank() > 0)
    requireShape(values, {std::ssize(positions)}, "the values");
  if (op.flag("validate_indices"))
    require(std::ranges::adjacent_find(positions, std::greater_equal()) == positions.end(),
            "the indices are repeated or out of order");

  requireDType(values, dense.dtype(), "the values");
  requireDType(op.input(3), dense.dtype(), "the default");
  op.machine.copy(dense, op.input(3));
  Elements given(values);
  for (auto [index, position] : llvm::enumerate(positions)) {
    llvm::StringRef value = given[values.rank() > 0 ? index : 0];
    if (dense.dtype() == DType::String)
      dense.strings()[position] = value;
    else
      llvm::copy(value, &dense.mutableBytes()[position * value.size()]);
  }
}

void reshape(OpKernelContext &op) {
  Shape from = shapeInput(op, 1);
  Shape to = shapeInput(op, 2);
  if (auto *unknown = llvm::find(to, -1); unknown != to.end()) {
    *unknown = 1;
    require(to.count() > 0, "a size cannot be inferred beside a size of 0");
    *unknown = from.count() / to.count();
  }
  require(to.count() == from.count(), "the shape {0} cannot become {1}", from, op.intsInput(2));
  op.setOutput(1, Tensor::ofInts(DType::I64, to));
  if (to == from)
    return op.setOutput(op.input(0));

  Positions positions = flatten(op.input(0), from, /*mustBeInside=*/false);
  require(positions.empty() || to.count() > 0, "a tensor with no elements has indices");
  TensorBuilder indices(op.machine, DType::I64);
  for (std::int64_t position : positions)
    for (std::int64_t coordinate : coordinatesOf(position, to))
      indices.addNumber(coordinate);
  op.setOutput(indices.finish({std::ssize(positions), to.rank()}));
}

/// The ragged form has a vector of rows for the indices, and their number for the shape.
void fillEmptyRows(OpKernelContext &op) {
  const Tensor &values = op.input(1);
  bool isRagged = op.node.is(ops::RaggedFillEmptyRows);
  Shape shape = isRagged ? Shape{op.intInput(2)} : shapeInput(op, 2);
  Shape perEntry = isRagged ? Shape() : Shape{shape.rank()};
  require(!shape.empty() && shape.front() >= 0, "the shape {0} has no rows", shape);
  requireRank(values, 1, "the values");
  requireShape(op.input(0), Shape{values.count()} + perEntry, "the indices");
  requireRank(op.input(3), 0, "the default");
  requireRoom(op.machine, shape.front(), sizeof(Positions));

  std::vector<std::int64_t> coordinates = op.input(0).ints();
  std::vector<Positions> rows(shape.front());
  for (std::int64_t entry = 0; entry < values.count(); ++entry) {
    requireIndex(coordinates[entry * shape.rank()], shape.front());
    rows[coordinates[entry * shape.rank()]].push_back(entry);
  }

  Elements given(values);
  TensorBuilder indices(op.machine, DType::I64);
  TensorBuilder filled(op.machine, values.dtype());
  Positions wasEmpty;
  Positions destinations(values.count());
  for (auto [row, entries] : llvm::enumerate(rows)) {
    wasEmpty.push_back(entries.empty());
    if (entries.empty()) {
      for (int axis = 0; axis < shape.rank(); ++axis)
        indices.addNumber(axis == 0 ? row : 0);
      filled.add(Elements(op.input(3))[0]);
    }
    for (std::int64_t entry : entries) {
      for (int axis = 0; axis < shape.rank(); ++axis)
        indices.addNumber(coordinates[(entry * shape.rank()) + axis]);
      destinations[entry] = filled.count();
      filled.add(given[entry]);
    }
  }
  op.setOutput(0, indices.finish(Shape{filled.count()} + perEntry));
  op.setOutput(1, filled.finish());
  op.setOutput(2, Tensor::ofInts(DType::Bool, wasEmpty));
  op.setOutput(3, Tensor::ofInts(DType::I64, destinations));
}

void fillEmptyRowsGradient(OpKernelContext &op) {
  const Tensor &gradient = op.input(1);
  requireRank(op.input(0), 1, "the index map");
  requireRank(gradient, 1, "the gradient");
  Positions sources = op.input(0).ints();
  Positions isDefault(gradient.count(), true);
  for (std::int64_t source : sources) {
    requireIndex(source, gradient.count());
    isDefault[source] = false;
  }
  op.setOutput(pick(op.machine, gradient, sources, op.input(0).shape()));
  Tensor total = op.machine.reduce(gradient.dtype(), {1}, Reducer::Sum,
                                   [](Scalar counts, Scalar x) { return select(counts, x, 0); },
                                   {Tensor::ofInts(DType::Bool, isDefault), gradient});
  op.setOutput(1, total.reshaped({}));
}

void concat(OpKernelContext &op) {
  int parts = op.inputCount() / 3;
  Shape shape = shapeInput(op, 2 * parts);
  int axis = normalizeAxis(op.intAttribute("concat_dim"), shape.rank());
  shape[axis] = 0;
  std::vector<Shape> places;
  for (int part = 0; part < parts; ++part) {
    SparseTensor own = SparseTensor::ofInputs(op, part, parts);
    require(fits(own.shape, shape.with(axis, -1)), "the shape {0} does not suit the first",
            own.shape);
    for (const Shape &place : own.places) {
      requireIndex(place[axis], own.shape[axis]);
      places.push_back(place.with(axis, static_cast<std::uint64_t>(place[axis]) + shape[axis]));
    }
    require(!llvm::AddOverflow(shape[axis], own.shape[axis], shape[axis]),
            "the result is too large");
  }
  SparseTensor(std::move(places),
               concatenate(op.machine, op.outputType(1), {}, op.inputs(parts, parts)), shape)
      .sorted(op.machine)
      .setOutputs(op);
}

SparseTensor sliceOf(const DeviceContext &machine, SparseTensor sparse, const Shape &start,
                     const Shape &sizes) {
  for (auto [size, first, wanted] : llvm::zip_equal(sparse.shape, start, sizes)) {
    require(size >= 0 && first >= 0 && wanted >= 0, "a size or a start is negative");
    size = std::clamp<std::int64_t>(size - first, 0, wanted);
  }
  Positions inside;
  for (auto [entry, place] : llvm::enumerate(sparse.places)) {
    bool isInside = true;
    for (auto [coordinate, first, size] : llvm::zip_equal(place, start, sparse.shape)) {
      coordinate = coordinate < first ? size : coordinate - first;
      isInside &= coordinate < size;
    }
    if (isInside)
      inside.push_back(entry);
  }
  return sparse.only(machine, inside);
}

void slice(OpKernelContext &op) {
  SparseTensor sparse = SparseTensor::ofInputs(op, 0);
  requireShape(op.input(3), {sparse.shape.rank()}, "the start");
  requireShape(op.input(4), {sparse.shape.rank()}, "the size");
  sliceOf(op.machine, std::move(sparse), op.intsInput(3), op.intsInput(4)).setOutputs(op);
}

/// Where the parts cannot be equal, the first ones are larger.
void split(OpKernelContext &op) {
  SparseTensor sparse = SparseTensor::ofInputs(op, 1);
  requireRank(op.input(0), 0, "the axis");
  int axis = normalizeAxis(op.intInput(0), sparse.shape.rank());
  int parts = op.outputCount() / 3;
  std::int64_t size = sparse.shape[axis];
  require(parts >= 1 && parts <= size, "an axis of {0} does not split into {1}", size,
          pluralize(parts, "part"));
  sparse.requireInside();
  Shape start(sparse.shape.rank(), 0);
  for (int part = 0; part < parts; ++part) {
    std::int64_t own = (size / parts) + (part < size % parts);
    sliceOf(op.machine, sparse, start, sparse.shape.with(axis, own)).setOutputs(op, part, parts);
    start[axis] += own;
  }
}

} // namespace

void addSparseOps(OpLibrary &ops) {
  ops.add("SparseToDense", toDense);
  ops.add("SparseReshape", reshape);
  ops.add("SparseReorder", [](OpKernelContext &op) {
    SparseTensor::ofInputs(op, 0).sorted(op.machine).setOutputs(op);
  });
  ops.add("SparseConcat", concat);
  ops.add("SparseSlice", slice);
  ops.add("SparseSplit", split);
  ops.add("SparseFillEmptyRows RaggedFillEmptyRows", fillEmptyRows);
  ops.add("SparseFillEmptyRowsGrad RaggedFillEmptyRowsGrad", fillEmptyRowsGradient);
}

} // namespace tftidy::backend
