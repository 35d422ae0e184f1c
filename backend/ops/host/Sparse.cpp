// Ops that rearrange the indices of sparse tensors.

#include "backend/ops/Families.h"
#include "backend/ops/host/SparseLists.h"

#include "llvm/ADT/Sequence.h"

#include <set>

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

void fillEmptyRows(OpKernelContext &op) {
  const Tensor &values = op.input(1);
  Shape shape = shapeInput(op, 2);
  require(!shape.empty() && shape.front() >= 0, "the shape {0} has no rows", shape);
  requireRank(values, 1, "the values");
  requireShape(op.input(0), {values.count(), shape.rank()}, "the indices");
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
  op.setOutput(0, indices.finish({filled.count(), shape.rank()}));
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

/// The coordinates of each entry of a sparse tensor.
std::vector<Shape> placesOf(const Tensor &indices, const Tensor &values, int rank) {
  requireRank(values, 1, "the values");
  requireShape(indices, {values.count(), rank}, "the indices");
  std::vector<Shape> places;
  places.reserve(values.count());
  for (std::int64_t entry = 0; entry < values.count(); ++entry)
    places.emplace_back(indices.row(entry).ints());
  return places;
}

/// Sets the first two outputs to the indices and values of the `chosen` entries.
void setEntries(OpKernelContext &op, llvm::ArrayRef<Shape> places, const Tensor &values, int rank,
                llvm::ArrayRef<std::int64_t> chosen) {
  Positions coordinates;
  for (std::int64_t entry : chosen)
    llvm::append_range(coordinates, places[entry]);
  op.setOutput(0, Tensor::ofInts(DType::I64, {std::ssize(chosen), rank}, coordinates));
  op.setOutput(1, pick(op.machine, values, chosen, {std::ssize(chosen)}));
}

void setSortedEntries(OpKernelContext &op, llvm::ArrayRef<Shape> places, const Tensor &values,
                      int rank) {
  auto order = llvm::to_vector(llvm::seq(values.count()));
  llvm::stable_sort(order, [&](std::int64_t a, std::int64_t b) { return places[a] < places[b]; });
  setEntries(op, places, values, rank, order);
}

void reorder(OpKernelContext &op) {
  int rank = shapeInput(op, 2).rank();
  setSortedEntries(op, placesOf(op.input(0), op.input(1), rank), op.input(1), rank);
}

void concat(OpKernelContext &op) {
  int parts = op.inputCount() / 3;
  Shape shape = shapeInput(op, 2 * parts);
  int axis = normalizeAxis(op.intAttribute("concat_dim"), shape.rank());
  shape[axis] = 0;
  std::vector<Shape> places;
  for (int part = 0; part < parts; ++part) {
    Shape own = shapeInput(op, (2 * parts) + part);
    require(fits(own, shape.with(axis, -1)), "the shape {0} does not suit the first", own);
    for (Shape &place : placesOf(op.input(part), op.input(parts + part), shape.rank())) {
      requireIndex(place[axis], own[axis]);
      places.push_back(place.with(axis, static_cast<std::uint64_t>(place[axis]) + shape[axis]));
    }
    require(!llvm::AddOverflow(shape[axis], own[axis], shape[axis]), "the result is too large");
  }
  setSortedEntries(op, places,
                   concatenate(op.machine, op.outputType(1), {}, op.inputs(parts, parts)),
                   shape.rank());
  op.setOutput(2, Tensor::ofInts(DType::I64, shape));
}

void slice(OpKernelContext &op) {
  Shape shape = shapeInput(op, 2);
  requireShape(op.input(3), {shape.rank()}, "the start");
  requireShape(op.input(4), {shape.rank()}, "the size");
  Shape start = op.intsInput(3);
  for (auto [size, first, wanted] : llvm::zip_equal(shape, start, op.intsInput(4))) {
    require(size >= 0 && first >= 0 && wanted >= 0, "a size or a start is negative");
    size = std::clamp<std::int64_t>(size - first, 0, wanted);
  }
  std::vector<Shape> places = placesOf(op.input(0), op.input(1), shape.rank());
  Positions inside;
  for (auto [entry, place] : llvm::enumerate(places)) {
    bool isInside = true;
    for (auto [coordinate, first, size] : llvm::zip_equal(place, start, shape)) {
      coordinate = coordinate < first ? size : coordinate - first;
      isInside &= coordinate < size;
    }
    if (isInside)
      inside.push_back(entry);
  }
  setEntries(op, places, op.input(1), shape.rank(), inside);
  op.setOutput(2, Tensor::ofInts(DType::I64, shape));
}

/// A set's members in their order, which for integers is not that of their bytes.
using Set = std::set<std::pair<std::int64_t, llvm::StringRef>>;

Set setOf(const Tensor &row) {
  Set members;
  Elements elements(row);
  Positions numbers = row.dtype() == DType::String ? Positions(row.count()) : row.ints();
  for (auto [index, number] : llvm::enumerate(numbers))
    members.emplace(number, elements[index]);
  return members;
}

void combineSets(OpKernelContext &op) {
  const Tensor &first = op.input(0);
  require(first.rank() >= 2, "the sets must have a rank of at least 2, and are {0}", first);
  Shape places = first.shape().before(first.rank() - 1);
  requireShape(op.input(1), places + Shape{-1}, "the second sets");
  llvm::StringRef operation = op.stringAttribute("set_operation");
  require(llvm::is_contained({"a-b", "b-a", "intersection", "union"}, operation),
          "there is no set operation {0}", quote(operation));

  SparseLists results(op.machine, first.dtype());
  bool isEmpty = first.count() == 0 && op.input(1).count() == 0;
  for (std::int64_t place = 0; !isEmpty && place < places.count(); ++place) {
    auto setAt = [&](const Tensor &sets) {
      return setOf(sets.reshaped({places.count(), sets.size(-1)}).row(place));
    };
    Set a = setAt(first);
    Set b = setAt(op.input(1));
    if (operation == "b-a")
      std::swap(a, b);
    if (operation == "union")
      a.merge(b);
    for (const auto &member : a)
      if (operation == "union" || b.contains(member) == (operation == "intersection"))
        results.values.add(member.second);
    results.endList(coordinatesOf(place, places));
  }
  results.setOutputs(op, places);
}

} // namespace

void addSparseOps(OpLibrary &ops) {
  ops.add("SparseToDense", toDense);
  ops.add("SparseReshape", reshape);
  ops.add("SparseReorder", reorder);
  ops.add("SparseConcat", concat);
  ops.add("SparseSlice", slice);
  ops.add("SparseFillEmptyRows", fillEmptyRows);
  ops.add("SparseFillEmptyRowsGrad", fillEmptyRowsGradient);
  ops.add("DenseToDenseSetOperation", combineSets);
}

} // namespace tftidy::backend
