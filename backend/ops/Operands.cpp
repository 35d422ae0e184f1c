#include "backend/ops/Operands.h"

namespace tftidy::backend {

OpFunction elementwise(Formula formula) {
  return [formula](OpKernelContext &op) {
    require(std::cmp_equal(op.inputCount(), formula.arity), "it takes {0}",
            pluralize(formula.arity, "input"));
    llvm::SmallVector<StridedView, 3> inputs;
    for (int index = 0; index < op.inputCount(); ++index)
      inputs.emplace_back(op.input(index));
    op.setOutput(op.machine.compute(op.outputType(), formula, inputs));
  };
}

Tensor checkedIndices(const Tensor &indices, std::int64_t bound) {
  std::vector<std::int64_t> values = indices.ints();
  for (std::int64_t index : values)
    requireIndex(index, bound);
  return Tensor::ofInts(DType::I64, values);
}

Tensor checkedCoordinates(const Tensor &indices, const Shape &shape) {
  std::int64_t depth = indices.size(-1);
  require(depth <= shape.rank(), "{0} has too many coordinates for the shape {1}", indices, shape);
  std::vector<std::int64_t> coordinates = indices.ints();
  std::vector<std::int64_t> flat(indices.shape().before(indices.rank() - 1).count());
  for (auto [k, coordinate] : llvm::enumerate(coordinates)) {
    requireIndex(coordinate, shape[k % depth]);
    flat[k / depth] = (flat[k / depth] * shape[k % depth]) + coordinate;
  }
  require(flat.empty() || shape.before(depth).count() > 0, "there is nothing to index in {0}",
          shape);
  return Tensor::ofInts(DType::I64, flat);
}

Tensor asMatrix(const Tensor &tensor, int leadingAxes) {
  require(leadingAxes >= 0 && leadingAxes <= tensor.rank(), "{0} has too few axes", tensor);
  const Shape &shape = tensor.shape();
  return tensor.reshaped({shape.before(leadingAxes).count(), shape.from(leadingAxes).count()});
}

Tensor gatherRows(DeviceContext &machine, const Tensor &matrix, const Tensor &indices) {
  Tensor rows = machine.allocate(matrix.dtype(), {indices.count(), matrix.size(1)});
  StridedView column = StridedView(indices).withAxis(1);
  machine.copy(rows, StridedView(matrix).indexed(0, indices.count()), &column);
  return rows;
}

void scatterRows(DeviceContext &machine, const Tensor &matrix, const Tensor &indices,
                 const StridedView &updates, std::optional<Formula> formula) {
  StridedView rows = StridedView(matrix).indexed(0, indices.count());
  StridedView column = StridedView(indices).withAxis(1);
  if (formula)
    machine.mapIndexed(*formula, column, updates.broadcastTo(rows.sizes), rows);
  else
    machine.copy(rows, updates.broadcastTo(rows.sizes), &column);
}

bool anyOf(DeviceContext &machine, Formula test, const Tensor &tensor) {
  return machine.reduce(DType::Bool, {}, Reducer::Max, test, {tensor}).onlyInt() != 0;
}

void setInts(OpKernelContext &op, int index, const Shape &values) {
  op.setOutput(index, Tensor::ofInts(op.outputType(index), values));
}

} // namespace tftidy::backend
