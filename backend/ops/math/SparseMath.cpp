// Arithmetic on sparse tensors. The host matches the indices up, and the device does the rest.

#include "backend/ops/Operands.h"
#include "backend/ops/host/SparseTensor.h"

#include <numeric>

namespace tftidy::backend {
namespace {

using S = Scalar;
using Positions = std::vector<std::int64_t>;

constexpr auto sum = [](S a, S b) { return a + b; };

Tensor asIndices(const Positions &positions) { return Tensor::ofInts(DType::I64, positions); }

/// `formula` of two ordered tensors, at each place that either has. `isShared` is set where both
/// do.
SparseTensor merge(OpKernelContext &op, Formula formula, Positions &isShared) {
  SparseTensor a = SparseTensor::ofInputs(op, 0);
  SparseTensor b = SparseTensor::ofInputs(op, 3);
  require(a.shape == b.shape && !a.shape.empty(), "the operands have the shapes {0} and {1}",
          a.shape, b.shape);
  std::vector<Shape> places;
  Positions fromA;
  Positions fromB;
  for (std::int64_t i = 0, j = 0; i < a.values.count() || j < b.values.count();) {
    bool takesA = j == b.values.count() || (i < a.values.count() && a.places[i] <= b.places[j]);
    bool takesB = !takesA || (j < b.values.count() && a.places[i] == b.places[j]);
    places.push_back(takesA ? a.places[i] : b.places[j]);
    fromA.push_back(takesA ? i++ : -1);
    fromB.push_back(takesB ? j++ : -1);
    isShared.push_back(takesA && takesB);
  }
  return {
      std::move(places),
      op.machine.compute(a.values.dtype(), formula,
                         {pick(op.machine, a.values, fromA), pick(op.machine, b.values, fromB)}),
      a.shape};
}

OpFunction merging(Formula formula) {
  return [formula](OpKernelContext &op) {
    Positions isShared;
    merge(op, formula, isShared).setOutputs(op);
  };
}

/// A sum of two entries is dropped if it is smaller than the threshold.
void add(OpKernelContext &op) {
  Positions isShared;
  SparseTensor sums = merge(op, sum, isShared);
  Tensor isLarge = op.machine.compute(DType::Bool, [](S x, S least) { return abs(x) >= least; },
                                      {sums.values, scalarInput(op, 6)});
  Positions kept;
  for (auto [entry, stays] : llvm::enumerate(isLarge.ints()))
    if (stays || !isShared[entry])
      kept.push_back(entry);
  sums.only(op.machine, kept).setOutputs(op);
}

/// Input 0 is the gradient at `results`. Gives that at each of `places`, or zero if it is not
/// there.
Tensor gradientAt(OpKernelContext &op, const Tensor &results, llvm::ArrayRef<Shape> places) {
  requireShape(op.input(0), {results.size(0)}, "the gradient");
  std::map<Shape, std::int64_t> entries;
  for (auto [entry, place] : llvm::enumerate(placesIn(results)))
    entries.emplace(place, entry);
  Positions sources;
  for (const Shape &place : places) {
    auto found = entries.find(place);
    sources.push_back(found == entries.end() ? -1 : found->second);
  }
  return pick(op.machine, op.input(0), sources);
}

void addGradient(OpKernelContext &op) {
  for (int side : {0, 1}) {
    requireShape(op.input(1 + side), {-1, op.input(3).size(-1)}, "the indices");
    op.setOutput(side, gradientAt(op, op.input(3), placesIn(op.input(1 + side))));
  }
}

void sliceGradient(OpKernelContext &op) {
  std::vector<Shape> places = placesIn(op.input(1));
  requireShape(op.input(2), {op.input(1).size(1)}, "the start");
  Shape start = op.intsInput(2);
  for (Shape &place : places)
    for (auto [coordinate, first] : llvm::zip_equal(place, start))
      coordinate = static_cast<std::int64_t>(static_cast<std::uint64_t>(coordinate) - first);
  op.setOutput(gradientAt(op, op.input(3), places));
}

Tensor positionsOf(const SparseTensor &sparse) {
  Positions positions;
  for (const Shape &place : sparse.places)
    positions.push_back(positionOf(place, sparse.shape));
  return asIndices(positions);
}

void addToDense(OpKernelContext &op) {
  SparseTensor sparse = SparseTensor::ofInputs(op, 0);
  require(sparse.shape == op.input(3).shape(), "{0} does not have the shape {1}", op.input(3),
          sparse.shape);
  Tensor result = op.machine.copyOf(op.input(3));
  scatterRows(op.machine, asMatrix(result, result.rank()), positionsOf(sparse),
              asMatrix(sparse.values, 1), sum);
  op.setOutput(result);
}

/// The dense operand broadcasts to the sparse one.
OpFunction withDense(Formula formula) {
  return [formula](OpKernelContext &op) {
    SparseTensor sparse = SparseTensor::ofInputs(op, 0);
    const Tensor &dense = op.input(3);
    Shape strides = StridedView(dense).broadcastTo(sparse.shape).strides;
    sparse.requireInside();
    Positions positions;
    for (const Shape &place : sparse.places)
      positions.push_back(
          std::inner_product(place.begin(), place.end(), strides.begin(), std::int64_t{0}));
    op.setOutput(op.machine.compute(op.outputType(), formula,
                                    {sparse.values, pick(op.machine, dense, positions)}));
  };
}

void multiplyByDense(OpKernelContext &op) {
  SparseTensor left = SparseTensor::ofInputs(op, 0);
  requireRank(op.input(3), 2, "the dense operand");
  require(left.shape.rank() == 2, "the sparse operand must be a matrix");
  left.requireInside();
  int inner = op.flag("adjoint_a") ? 0 : 1;
  Tensor right = op.input(3);
  if (op.flag("adjoint_b"))
    right = conjugate(op.machine, op.machine.copyOf(StridedView(right).transposed({1, 0})));
  require(left.shape[inner] == right.size(0), "a matrix of {0} and {1} cannot be multiplied",
          left.shape, op.input(3));
  Positions coordinates[2];
  for (const Shape &place : left.places)
    for (int axis : {0, 1})
      coordinates[axis].push_back(place[axis]);
  Tensor result =
      op.machine.filled(computeTypeOf(op.outputType()), {left.shape[1 - inner], right.size(1)}, 0);
  op.machine.mapIndexed([](S x, S y, S total) { return total + (x * y); },
                        StridedView(asIndices(coordinates[1 - inner])).withAxis(1),
                        {asMatrix(inner == 0 ? conjugate(op.machine, left.values) : left.values, 1),
                         gatherRows(op.machine, right, asIndices(coordinates[inner]))},
                        StridedView(result).indexed(0, left.values.count()));
  op.setOutput(op.machine.cast(result, op.outputType()));
}

/// The entries of a tensor, in groups that agree on the axes that are kept.
struct Groups {
  Groups(const SparseTensor &sparse, llvm::function_ref<Shape(const Shape &)> project) {
    sparse.requireInside();
    for (const Shape &place : sparse.places)
      places.push_back(project(place));
    llvm::sort(places);
    places.erase(llvm::unique(places), places.end());
    for (const Shape &place : sparse.places)
      ofEntries.push_back(llvm::lower_bound(places, project(place)) - places.begin());
  }

  /// A column, with a row for each group.
  Tensor reduce(DeviceContext &machine, const Tensor &values, Reducer reducer) const {
    Tensor totals =
        machine.filled(values.dtype(), {std::ssize(places), 1}, neutralOf(reducer, values.dtype()));
    scatterRows(
        machine, totals, asIndices(ofEntries), asMatrix(values, 1),
        reducer == Reducer::Sum ? Formula(sum) : [](S a, S b) { return max(a, b); });
    return totals;
  }

  std::vector<Shape> places;
  Positions ofEntries;
};

/// The zeros that are left out do not count, even for a maximum.
void reduce(OpKernelContext &op, Reducer reducer) {
  SparseTensor sparse = SparseTensor::ofInputs(op, 0);
  Shape axes;
  for (std::int64_t axis : op.input(3).ints())
    axes.push_back(normalizeAxis(axis, sparse.shape.rank()));
  auto project = [&](const Shape &numbers, std::int64_t filler) {
    Shape kept;
    for (auto [axis, number] : llvm::enumerate(numbers))
      if (bool stays = !llvm::is_contained(axes, axis); stays || op.flag("keep_dims"))
        kept.push_back(stays ? number : filler);
    return kept;
  };
  Groups groups(sparse, [&](const Shape &place) { return project(place, 0); });
  Tensor totals = groups.reduce(op.machine, sparse.values, reducer);
  SparseTensor result(groups.places, totals.reshaped({totals.count()}), project(sparse.shape, 1));
  if (op.outputCount() > 1)
    return result.setOutputs(op);
  Tensor dense = op.machine.filled(totals.dtype(), result.shape, 0);
  scatterRows(op.machine, asMatrix(dense, dense.rank()), positionsOf(result), totals, std::nullopt);
  op.setOutput(dense);
}

/// Over the entries of each row. The result is in row-major order, whatever that of the input.
void softmax(OpKernelContext &op) {
  SparseTensor sparse = SparseTensor::ofInputs(op, 0).sorted(op.machine);
  require(sparse.shape.rank() >= 2, "it needs a rank of at least 2");
  Groups rows(sparse, [](const Shape &place) { return place.before(place.rank() - 1); });
  auto against = [&](const Tensor &values, Reducer reducer, Formula formula) {
    return op.machine.compute(
        values.dtype(), formula,
        {values,
         gatherRows(op.machine, rows.reduce(op.machine, values, reducer), asIndices(rows.ofEntries))
             .reshaped(values.shape())});
  };
  op.setOutput(
      against(against(sparse.values, Reducer::Max, [](S x, S top) { return exp(x - top); }),
              Reducer::Sum, [](S x, S total) { return x / total; }));
}

} // namespace

void addSparseMathOps(OpLibrary &ops) {
  ops.add("SparseAdd", add);
  ops.add("SparseAddGrad", addGradient);
  ops.add("SparseSliceGrad", sliceGradient);
  ops.add("SparseSparseMaximum", merging([](S a, S b) { return max(a, b); }));
  ops.add("SparseSparseMinimum", merging([](S a, S b) { return min(a, b); }));
  ops.add("SparseTensorDenseAdd", addToDense);
  ops.add("SparseDenseCwiseAdd", withDense(sum));
  ops.add("SparseDenseCwiseMul", withDense([](S a, S b) { return a * b; }));
  ops.add("SparseDenseCwiseDiv", withDense([](S a, S b) { return a / b; }));
  ops.add("SparseTensorDenseMatMul", multiplyByDense);
  ops.add("SparseReduceSum SparseReduceSumSparse",
          [](OpKernelContext &op) { reduce(op, Reducer::Sum); });
  ops.add("SparseReduceMax SparseReduceMaxSparse",
          [](OpKernelContext &op) { reduce(op, Reducer::Max); });
  ops.add("SparseSoftmax", softmax);
}

} // namespace tftidy::backend
