// Ops that count how often each value occurs.

#include "backend/ops/Operands.h"
#include "backend/ops/host/SparseTensor.h"

#include <cmath>

namespace tftidy::backend {
namespace {

using Ints = std::vector<std::int64_t>;

/// Values, each in a row of a batch. `batch` is the shape of the result without its bins.
struct Batch {
  Tensor values;
  Ints rows;
  Shape batch;
};

Batch denseBatch(const OpKernelContext &op) {
  const Tensor &values = op.input(0);
  require(values.rank() <= 2, "the values must have at most two axes, and are {0}", values);
  Ints rows(values.count());
  if (values.rank() < 2)
    return {values, rows, {}};
  for (auto [index, row] : llvm::enumerate(rows))
    row = index / values.size(1);
  return {values, rows, {values.size(0)}};
}

Batch sparseBatch(const OpKernelContext &op) {
  Shape shape = op.intsInput(2);
  require(shape.rank() == 1 || shape.rank() == 2, "the values must have one or two axes");
  requireRank(op.input(1), 1, "the values");
  requireShape(op.input(0), {op.input(1).count(), shape.rank()}, "the indices");
  Ints rows(op.input(1).count());
  if (shape.rank() == 2)
    rows = op.machine.copyOf(StridedView(op.input(0)).select(1, 0)).ints();
  return {op.input(1), rows, shape.before(shape.rank() - 1)};
}

Batch raggedBatch(const OpKernelContext &op) {
  Ints splits = op.input(0).ints();
  require(!splits.empty() && splits.front() == 0 && splits.back() == op.input(1).count() &&
              llvm::is_sorted(splits),
          "the splits must rise from 0 to the number of values");
  Ints rows;
  for (auto [row, end] : llvm::enumerate(llvm::drop_begin(splits)))
    rows.resize(end, row);
  return {op.input(1), rows, {std::ssize(splits) - 1}};
}

Ints checkedValues(const Batch &given) {
  Ints values = given.values.ints();
  for (auto [value, row] : llvm::zip_equal(values, given.rows)) {
    require(value >= 0, "it cannot count {0}, which is negative", value);
    requireIndex(row, given.batch.count());
  }
  return values;
}

/// A vector of `count` totals, to which each value adds its weight, the last input, at its place.
/// One whose place is `count` is dropped.
Tensor totalsAt(OpKernelContext &op, DType dtype, const Tensor &values, const Ints &places,
                std::int64_t count) {
  const Tensor &weights = op.input(op.inputCount() - 1);
  require(weights.count() == 0 || weights.shape() == values.shape(),
          "the weights must be empty or have the shape of {0}, and are {1}", values, weights);
  Tensor totals = op.machine.filled(dtype, {count + 1, 1}, 0);
  bool isBinary = op.flag("binary_output");
  scatterRows(
      op.machine, totals, Tensor::ofInts(DType::I64, places),
      isBinary || weights.count() == 0 ? StridedView::number(dtype, 1)
                                       : asMatrix(weights, weights.rank()),
      isBinary ? Formula::identity() : [](Scalar x, Scalar sum) { return sum + x; });
  return totals.rows(0, count).reshaped({count});
}

/// The last input but one is the number of bins.
void countDensely(OpKernelContext &op, const Batch &given) {
  std::int64_t bins = scalarInput(op, op.inputCount() - 2).onlyInt();
  Shape shape = given.batch + Shape{bins};
  std::int64_t count = shape.count();
  Ints places = checkedValues(given);
  for (auto [place, row] : llvm::zip_equal(places, given.rows))
    place = place < bins ? (row * bins) + place : count;
  op.setOutput(totalsAt(op, op.outputType(), given.values, places, count).reshaped(shape));
}

void countSparsely(OpKernelContext &op, const Batch &given) {
  std::int64_t limit = op.intAttribute("maxlength");
  std::int64_t bins = std::max<std::int64_t>(op.intAttribute("minlength"), 1);
  Ints values = checkedValues(given);
  auto placeOf = [&](std::size_t k) {
    return (given.batch.empty() ? Shape() : Shape{given.rows[k]}) + Shape{values[k]};
  };
  std::vector<Shape> places;
  for (auto [k, value] : llvm::enumerate(values))
    if (value < (limit < 0 ? INT64_MAX : limit)) {
      places.push_back(placeOf(k));
      bins = std::max(bins, value + 1);
    }
  llvm::sort(places);
  places.erase(llvm::unique(places), places.end());
  Ints entries;
  for (std::size_t k = 0; k < values.size(); ++k) {
    auto found = llvm::lower_bound(places, placeOf(k));
    entries.push_back((found != places.end() && *found == placeOf(k) ? found : places.end()) -
                      places.begin());
  }
  SparseTensor(places, totalsAt(op, op.outputType(1), given.values, entries, std::ssize(places)),
               given.batch + Shape{limit < 0 ? bins : limit})
      .setOutputs(op);
}

/// What is outside the range counts for the bin at that end.
void histogram(OpKernelContext &op) {
  requireShape(op.input(1), {2}, "the range");
  std::vector<double> range = op.input(1).numbers();
  std::int64_t bins = scalarInput(op, 2).onlyInt();
  require(range[0] < range[1] && bins > 0, "it has an empty range, or no bins");
  Tensor result = op.allocateOutput(0, {bins});
  double width = (range[1] - range[0]) / bins;
  std::vector<double> counts(bins);
  for (double value : op.input(0).numbers()) {
    require(!std::isnan(value), "it cannot count a NaN");
    double bin = (std::max(value, range[0]) - range[0]) / width;
    ++counts[bin < bins - 1 ? static_cast<std::size_t>(bin) : bins - 1];
  }
  result.setNumbers(counts);
}

} // namespace

void addBincountOps(OpLibrary &ops) {
  ops.add("Bincount", [](OpKernelContext &op) {
    countDensely(op, {op.input(0), Ints(op.input(0).count()), {}});
  });
  std::pair<llvm::StringRef, Batch (*)(const OpKernelContext &)> kinds[] = {
      {"Dense", denseBatch}, {"Sparse", sparseBatch}, {"Ragged", raggedBatch}};
  for (auto [kind, batchOf] : kinds) {
    ops.add(formatMessage("{0}Bincount", kind),
            [batchOf](OpKernelContext &op) { countDensely(op, batchOf(op)); });
    ops.add(formatMessage("{0}CountSparseOutput", kind),
            [batchOf](OpKernelContext &op) { countSparsely(op, batchOf(op)); });
  }
  ops.add("HistogramFixedWidth", histogram);
}

} // namespace tftidy::backend
