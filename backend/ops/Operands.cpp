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

const Tensor &scalarInput(const OpKernelContext &op, int index) {
  const Tensor &input = op.input(index);
  require(input.rank() == 0, "input {0} must be a scalar, and is {1}", index, input);
  return input;
}

/// The matrices of `tensor`, one for each point of `batch`, as an operand of a `MatrixProduct`.
static StridedView matricesOf(DeviceContext &machine, Tensor tensor, const Shape &batch,
                              bool isTransposed) {
  Shape matrix = tensor.shape().from(tensor.rank() - 2);
  std::int64_t own = tensor.shape().before(tensor.rank() - 2).count();
  if (own != 1 && own != batch.count())
    tensor = machine.copyOf(StridedView(tensor).broadcastTo(batch + matrix));
  StridedView view = StridedView(tensor.reshaped(Shape{own == 1 ? 1 : batch.count()} + matrix))
                         .broadcastTo(Shape{batch.count()} + matrix);
  return isTransposed ? view.transposed({0, 2, 1}) : view;
}

Tensor multiply(DeviceContext &machine, const Tensor &a, const Tensor &b, bool transposesA,
                bool transposesB) {
  require(a.rank() >= 2 && b.rank() >= 2 && a.dtype() == b.dtype() &&
              a.size(transposesA ? -2 : -1) == b.size(transposesB ? -1 : -2),
          "{0} and {1} cannot be multiplied", a, b);
  Shape batch = broadcastShapes(a.shape().before(a.rank() - 2), b.shape().before(b.rank() - 2));
  StridedView left = matricesOf(machine, a, batch, transposesA);
  StridedView right = matricesOf(machine, b, batch, transposesB);
  Tensor result = machine.allocate(a.dtype(), {batch.count(), left.sizes[1], right.sizes[2]});
  machine.multiply({left, right, result});
  return result.reshaped(batch + result.shape().from(1));
}

Tensor conjugate(DeviceContext &machine, const Tensor &tensor) {
  return isComplex(tensor.dtype())
             ? machine.compute(tensor.dtype(), [](Scalar z) { return conj(z); }, {tensor})
             : tensor;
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

bool ignoresBadIndices(const OpKernelContext &op) {
  llvm::StringRef policy = op.stringAttribute("bad_indices_policy");
  require(llvm::is_contained({"", "DEFAULT", "ERROR", "IGNORE"}, policy),
          "there is no policy {0} for bad indices", quote(policy));
  return policy == "IGNORE";
}

Tensor coordinatesByPolicy(const OpKernelContext &op, const Tensor &indices, const Shape &shape) {
  std::int64_t depth = indices.size(-1);
  if (!ignoresBadIndices(op) || depth > shape.rank())
    return checkedCoordinates(indices, shape);
  std::vector<std::int64_t> coordinates = indices.ints();
  std::vector<std::int64_t> flat(indices.shape().before(indices.rank() - 1).count());
  for (auto [entry, row] : llvm::enumerate(flat))
    for (int axis = 0; axis < depth; ++axis) {
      std::int64_t coordinate = coordinates[(entry * depth) + axis];
      if (coordinate < 0 || coordinate >= shape[axis]) {
        row = shape.before(depth).count();
        break;
      }
      row = (row * shape[axis]) + coordinate;
    }
  return Tensor::ofInts(DType::I64, flat);
}

Tensor withSpareRow(DeviceContext &machine, const Tensor &matrix) {
  Tensor longer = machine.filled(matrix.dtype(), {matrix.size(0) + 1, matrix.size(1)}, 0);
  machine.copy(longer.rows(0, matrix.size(0)), matrix);
  return longer;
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
