// Ops that count how often each value occurs.

#include "backend/ops/Operands.h"

#include <cmath>

namespace tftidy::backend {
namespace {

using Ints = std::vector<std::int64_t>;

/// Counts `values`, each in the row that `rows` names. The last two inputs are the number of bins
/// and the weights. `batch` is the shape of the result without its bins.
void count(OpKernelContext &op, const Tensor &values, const Ints &rows, const Shape &batch) {
  std::int64_t bins = scalarInput(op, op.inputCount() - 2).onlyInt();
  const Tensor &weights = op.input(op.inputCount() - 1);
  require(weights.count() == 0 || weights.shape() == values.shape(),
          "the weights must be empty or have the shape of {0}, and are {1}", values, weights);
  Shape shape = batch + Shape{bins};
  // What is too large goes to one more bin.
  Ints places = values.ints();
  for (auto [place, row] : llvm::zip_equal(places, rows)) {
    require(place >= 0, "it cannot count {0}, which is negative", place);
    requireIndex(row, batch.count());
    place = place < bins ? (row * bins) + place : shape.count();
  }
  Tensor totals = op.machine.filled(op.outputType(), {shape.count() + 1, 1}, 0);
  bool isBinary = op.flag("binary_output");
  scatterRows(
      op.machine, totals, Tensor::ofInts(DType::I64, places),
      isBinary || weights.count() == 0 ? StridedView::number(totals.dtype(), 1)
                                       : asMatrix(weights, weights.rank()),
      isBinary ? Formula::identity() : [](Scalar x, Scalar sum) { return sum + x; });
  op.setOutput(totals.rows(0, shape.count()).reshaped(shape));
}

void countDense(OpKernelContext &op) {
  const Tensor &values = op.input(0);
  require(values.rank() <= 2, "the values must have at most two axes, and are {0}", values);
  Ints rows(values.count());
  if (values.rank() < 2)
    return count(op, values, rows, {});
  for (auto [index, row] : llvm::enumerate(rows))
    row = index / values.size(1);
  count(op, values, rows, {values.size(0)});
}

void countSparse(OpKernelContext &op) {
  Shape shape = op.intsInput(2);
  require(shape.rank() == 1 || shape.rank() == 2, "the values must have one or two axes");
  requireRank(op.input(1), 1, "the values");
  requireShape(op.input(0), {op.input(1).count(), shape.rank()}, "the indices");
  Ints rows(op.input(1).count());
  if (shape.rank() == 2)
    rows = op.machine.copyOf(StridedView(op.input(0)).select(1, 0)).ints();
  count(op, op.input(1), rows, shape.before(shape.rank() - 1));
}

void countRagged(OpKernelContext &op) {
  Ints splits = op.input(0).ints();
  require(!splits.empty() && splits.front() == 0 && splits.back() == op.input(1).count() &&
              llvm::is_sorted(splits),
          "the splits must rise from 0 to the number of values");
  Ints rows;
  for (auto [row, end] : llvm::enumerate(llvm::drop_begin(splits)))
    rows.resize(end, row);
  count(op, op.input(1), rows, {std::ssize(splits) - 1});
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
  ops.add("Bincount",
          [](OpKernelContext &op) { count(op, op.input(0), Ints(op.input(0).count()), {}); });
  ops.add("DenseBincount", countDense);
  ops.add("SparseBincount", countSparse);
  ops.add("RaggedBincount", countRagged);
  ops.add("HistogramFixedWidth", histogram);
}

} // namespace tftidy::backend
