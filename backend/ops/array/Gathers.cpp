#include "backend/ops/Operands.h"

namespace tftidy::backend {
namespace {

/// A negative `batch_dims` counts from the end of the indices.
int batchAxesOf(const OpKernelContext &op) {
  std::int64_t given = op.has("batch_dims") ? op.intAttribute("batch_dims") : 0;
  int rank = op.input(1).rank();
  require(given >= -rank && given <= rank, "the indices have fewer than {0} axes", given);
  return given < 0 ? given + rank : given;
}

void gather(OpKernelContext &op, const Tensor &table, std::int64_t givenAxis) {
  const Tensor &indices = op.input(1);
  const Shape &shape = table.shape();
  int batchAxes = batchAxesOf(op);
  int axis = normalizeAxis(givenAxis, table.rank());
  require(batchAxes <= axis && shape.before(batchAxes) == indices.shape().before(batchAxes),
          "{0} and {1} do not share {2} batch axes", table, indices, batchAxes);
  Shape picks = indices.shape().from(batchAxes);
  Tensor result = op.allocateOutput(0, shape.before(axis) + picks + shape.from(axis + 1));

  Shape flat = {shape.before(batchAxes).count(), shape.before(axis).from(batchAxes).count(),
                picks.count(), shape.from(axis + 1).count()};
  StridedView chosen = checkedIndices(indices, shape[axis]).reshaped({flat[0], 1, flat[2], 1});
  op.machine.copy(result.reshaped(flat),
                  StridedView(table.reshaped(flat.with(2, shape[axis]))).indexed(2, flat[2]),
                  &chosen);
}

void gatherAtCoordinates(OpKernelContext &op, const Tensor &table) {
  const Tensor &indices = op.input(1);
  Tensor rows = coordinatesByPolicy(op, indices, table.shape());
  int depth = indices.size(-1);
  Tensor matrix = asMatrix(table, depth);
  op.setOutput(
      gatherRows(op.machine, ignoresBadIndices(op) ? withSpareRow(op.machine, matrix) : matrix,
                 rows)
          .reshaped(indices.shape().before(indices.rank() - 1) + table.shape().from(depth)));
}

void reverseSequence(OpKernelContext &op) {
  const Tensor &input = op.input(0);
  int timeAxis = normalizeAxis(op.intAttribute("seq_dim"), input.rank());
  int batchAxis = normalizeAxis(op.intAttribute("batch_dim"), input.rank());
  require(timeAxis != batchAxis, "its two axes are the same");
  requireShape(op.input(1), {input.size(batchAxis)}, "the lengths");
  std::int64_t steps = input.size(timeAxis);
  std::vector<std::int64_t> sources;
  for (std::int64_t length : op.input(1).ints()) {
    requireIndex(length, steps + 1);
    for (std::int64_t step = 0; step < steps; ++step)
      sources.push_back(step < length ? length - 1 - step : step);
  }
  StridedView indices =
      StridedView(Tensor::ofInts(DType::I64, sources)).split(0, {input.size(batchAxis), steps});
  if (timeAxis < batchAxis)
    indices = indices.transposed({1, 0});
  for (int axis = 0; axis < input.rank(); ++axis)
    if (axis != timeAxis && axis != batchAxis)
      indices = indices.withAxis(axis);
  op.machine.copy(op.allocateOutput(0, input.shape()), StridedView(input).indexed(timeAxis, steps),
                  &indices);
}

} // namespace

void addGatherOps(OpLibrary &ops) {
  ops.add("Gather", [](OpKernelContext &op) { gather(op, op.input(0), 0); });
  ops.add("GatherV2", [](OpKernelContext &op) { gather(op, op.input(0), op.intInput(2)); });
  ops.add("ResourceGather",
          [](OpKernelContext &op) { gather(op, op.variable(0).read(), batchAxesOf(op)); });
  ops.add("GatherNd", [](OpKernelContext &op) { gatherAtCoordinates(op, op.input(0)); });
  ops.add("ResourceGatherNd",
          [](OpKernelContext &op) { gatherAtCoordinates(op, op.variable(0).read()); });
  ops.add("ReverseSequence", reverseSequence);
}

} // namespace tftidy::backend
