// Reductions over the rows that share a segment id.
#include "backend/ops/Operands.h"

#include <cfloat>
#include <cmath>

namespace tftidy::backend {
namespace {

using S = Scalar;
using Ids = std::vector<std::int64_t>;

/// What a sum is divided by.
enum class Scaling : std::uint8_t { None, Count, RootOfCount };

Formula formulaFor(Reducer reducer) {
  switch (reducer) {
  case Reducer::Product:
    return [](S x, S total) { return total * x; };
  case Reducer::Max:
    return [](S x, S total) { return max(total, x); };
  case Reducer::Min:
    return [](S x, S total) { return min(total, x); };
  default:
    return [](S x, S total) { return total + x; };
  }
}

/// An empty segment has the end of the finite range, and not an infinity.
double finiteNeutral(Reducer reducer, DType dtype) {
  double largest = DBL_MAX;
  if (dtype == DType::F32)
    largest = FLT_MAX;
  else if (dtype == DType::F16 || dtype == DType::BF16)
    largest = decodeNumber(dtype, dtype == DType::F16 ? 0x7bff : 0x7f7f);
  return std::clamp(neutralOf(reducer, dtype), -largest, largest);
}

Tensor reduceRows(DeviceContext &machine, const Tensor &rows, const Ids &ids, std::int64_t segments,
                  Reducer reducer) {
  Tensor totals =
      machine.filled(rows.dtype(), {segments, rows.size(1)}, finiteNeutral(reducer, rows.dtype()));
  scatterRows(machine, totals, checkedIndices(Tensor::ofInts(DType::I64, ids), segments), rows,
              formulaFor(reducer));
  return totals;
}

/// Divides each row by what its segment's size says, and clears those of empty segments.
Tensor scaleRows(DeviceContext &machine, const Tensor &rows, const Ids &ids, Scaling scaling) {
  std::vector<double> divisors(rows.size(0));
  for (std::int64_t id : ids) {
    requireIndex(id, rows.size(0));
    divisors[id] = scaling == Scaling::None ? 1 : divisors[id] + 1;
  }
  if (scaling == Scaling::RootOfCount)
    for (double &divisor : divisors)
      divisor = std::sqrt(divisor);
  Tensor column = machine.allocate(partTypeOf(computeTypeOf(rows.dtype())), {rows.size(0), 1});
  column.setNumbers(divisors);
  return machine.compute(rows.dtype(), [](S x, S by) { return select(by == 0, 0, x / by); },
                         {rows, column});
}

void unsorted(OpKernelContext &op, Reducer reducer) {
  const Tensor &data = op.input(0);
  int idRank = op.input(1).rank();
  Tensor rows = asMatrix(data, idRank);
  requireShape(op.input(1), data.shape().before(idRank), "the segment ids");
  // A row with a negative id is dropped: it goes to one more segment.
  std::int64_t segments = Shape{scalarInput(op, 2).onlyInt()}.count();
  Ids ids = op.input(1).ints();
  for (std::int64_t &id : ids) {
    if (id >= 0)
      requireIndex(id, segments);
    id = id < 0 ? segments : id;
  }
  op.setOutput(reduceRows(op.machine, rows, ids, segments + 1, reducer)
                   .rows(0, segments)
                   .reshaped(Shape{segments} + data.shape().from(idRank)));
}

void sorted(OpKernelContext &op, const Tensor &rows, int idInput, Reducer reducer,
            Scaling scaling) {
  requireShape(op.input(idInput), {rows.size(0)}, "the segment ids");
  Ids ids = op.input(idInput).ints();
  require(llvm::is_sorted(ids), "the segment ids are not sorted");
  std::int64_t segments = ids.empty() ? 0 : std::max<std::int64_t>(ids.back(), -1) + 1;
  if (op.inputCount() > idInput + 1)
    segments = op.intInput(idInput + 1);
  Tensor totals = reduceRows(op.machine, rows, ids, segments, reducer);
  if (reducer != Reducer::Product)
    totals = scaleRows(op.machine, totals, ids, scaling);
  op.setOutput(totals.reshaped(op.input(0).shape().with(0, segments)));
}

void sparse(OpKernelContext &op, Scaling scaling) {
  Tensor rows = asMatrix(op.input(0), 1);
  sorted(op, gatherRows(op.machine, rows, checkedIndices(op.input(1), rows.size(0))), 2,
         Reducer::Sum, scaling);
}

void sparseGradient(OpKernelContext &op, Scaling scaling) {
  requireShape(op.input(2), op.input(1).shape(), "the segment ids");
  Tensor shares = scaleRows(op.machine, asMatrix(op.input(0), 1), op.input(2).ints(), scaling);
  Tensor rows = gatherRows(op.machine, shares, checkedIndices(op.input(2), shares.size(0)));
  Ids targets = checkedIndices(op.input(1), op.intInput(3)).ints();
  std::int64_t height = op.intInput(3);
  // The V2 forms give only the rows that were used, and which those are.
  if (op.outputCount() > 1) {
    Ids used = targets;
    llvm::sort(used);
    used.erase(llvm::unique(used), used.end());
    for (std::int64_t &target : targets)
      target = llvm::lower_bound(used, target) - used.begin();
    height = std::ssize(used);
    op.setOutput(1, Tensor::ofInts(op.outputType(1), used));
  }
  op.setOutput(reduceRows(op.machine, rows, targets, height, Reducer::Sum)
                   .reshaped(op.input(0).shape().with(0, height)));
}

} // namespace

void addSegmentOps(OpLibrary &ops) {
  std::pair<std::string, Reducer> reducers[] = {{"Sum", Reducer::Sum},
                                                {"Prod", Reducer::Product},
                                                {"Max", Reducer::Max},
                                                {"Min", Reducer::Min}};
  for (const auto &[name, reducer] : reducers) {
    ops.add("UnsortedSegment" + name, [reducer](OpKernelContext &op) { unsorted(op, reducer); });
    ops.add("Segment" + name, [reducer](OpKernelContext &op) {
      sorted(op, asMatrix(op.input(0), 1), 1, reducer, Scaling::None);
    });
  }
  ops.add("SegmentMean", [](OpKernelContext &op) {
    sorted(op, asMatrix(op.input(0), 1), 1, Reducer::Sum, Scaling::Count);
  });

  std::pair<std::string, Scaling> scalings[] = {
      {"Sum", Scaling::None}, {"Mean", Scaling::Count}, {"SqrtN", Scaling::RootOfCount}};
  for (const auto &[name, scaling] : scalings) {
    ops.add(formatMessage("SparseSegment{0} SparseSegment{0}WithNumSegments", name),
            [scaling](OpKernelContext &op) { sparse(op, scaling); });
    ops.add(formatMessage("SparseSegment{0}Grad SparseSegment{0}GradV2", name),
            [scaling](OpKernelContext &op) { sparseGradient(op, scaling); });
  }
}

} // namespace tftidy::backend
