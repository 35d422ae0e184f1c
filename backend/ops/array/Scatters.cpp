#include "backend/ops/Operands.h"

namespace tftidy::backend {
namespace {

using Update = std::optional<Formula>;

void scatterIntoVariable(OpKernelContext &op, Update update) {
  const Tensor &updates = op.input(2);
  Shape shape = op.variable(0).read().shape();
  Tensor indices = checkedIndices(op.input(1), op.variable(0).read().size(0));
  if (updates.rank() > 0)
    requireShape(updates, op.input(1).shape() + shape.from(1), "the updates");
  if (op.node.is(ops::ScatterDiv, ops::ResourceScatterDiv) &&
      (isInteger(updates.dtype()) || op.variable(0).kind == Variable::Kind::Resource))
    require(!anyOf(op.machine, [](Scalar x) { return x == 0; }, updates), "it divides by zero");
  scatterRows(op.machine, asMatrix(op.variable(0).beginUpdate(op.machine), 1), indices,
              updates.rank() > 0 ? asMatrix(updates, op.input(1).rank()) : updates, update);
  op.forwardRef();
}

void scatterAtCoordinates(OpKernelContext &op, const Tensor &target, Tensor indices,
                          const Tensor &updates, Update update) {
  if (indices.rank() == 1 && updates.rank() == target.rank())
    indices = indices.reshaped({indices.count(), 1});
  Tensor rows = coordinatesByPolicy(op, indices, target.shape());
  int depth = indices.size(-1);
  if (rows.count() == 0 && updates.count() == 0)
    return;
  requireShape(updates, indices.shape().before(indices.rank() - 1) + target.shape().from(depth),
               "the updates");
  Tensor matrix = asMatrix(target, depth);
  Tensor written = ignoresBadIndices(op) ? withSpareRow(op.machine, matrix) : matrix;
  if (update && op.node.is(ops::ScatterNd) && updates.dtype() == DType::String) {
    for (auto [entry, row] : llvm::enumerate(rows.ints()))
      for (std::int64_t k = 0, width = written.size(1); k < width; ++k)
        written.strings()[(row * width) + k] += updates.strings()[(entry * width) + k];
  } else {
    scatterRows(op.machine, written, rows, asMatrix(updates, indices.rank() - 1), update);
  }
  if (ignoresBadIndices(op))
    op.machine.copy(matrix, written.rows(0, matrix.size(0)));
}

/// It writes to its input, even if that is a constant.
void scatterInPlace(OpKernelContext &op, Update update) {
  const Tensor &result = op.input(0);
  requireRank(op.input(1), 1, "the rows");
  requireShape(op.input(2),
               result.shape().with(normalizeAxis(0, result.rank()), op.input(1).count()),
               "the updates");
  std::vector<std::int64_t> rows = op.input(1).ints();
  for (std::int64_t &row : rows)
    row = llvm::mod(row, std::max<std::int64_t>(result.size(0), 1));
  if (result.count() > 0)
    scatterRows(op.machine, asMatrix(result, 1), Tensor::ofInts(DType::I64, rows),
                asMatrix(op.machine.copyOf(op.input(2)), 1), update);
  op.setOutput(result);
}

void dynamicStitch(OpKernelContext &op) {
  int parts = op.inputCount() / 2;
  require(parts > 0 && op.input(parts).rank() >= op.input(0).rank(), "it has nothing to stitch");
  std::int64_t rowCount = 0;
  for (const Tensor &indices : op.inputs(0, parts))
    for (std::int64_t index : indices.ints())
      rowCount = std::max(rowCount, index + 1);
  Shape row = op.input(parts).shape().from(op.input(0).rank());
  Tensor result = op.machine.filled(op.outputType(), Shape{rowCount} + row, 0);
  for (int part = 0; part < parts; ++part) {
    const Tensor &indices = op.input(part);
    requireShape(op.input(parts + part), indices.shape() + row, "each part");
    scatterRows(op.machine, asMatrix(result, 1), checkedIndices(indices, rowCount),
                asMatrix(op.input(parts + part), indices.rank()), std::nullopt);
  }
  op.setOutput(result);
}

} // namespace

void addScatterOps(OpLibrary &ops) {
  Formula sum = [](Scalar x, Scalar old) { return x.dtype() == DType::Bool ? old | x : old + x; };
  std::pair<std::string, Update> updates[] = {
      {"Update", std::nullopt},
      {"Add", sum},
      {"Sub", [](Scalar x, Scalar old) { return old - x; }},
      {"Min", [](Scalar x, Scalar old) { return min(old, x); }},
      {"Max", [](Scalar x, Scalar old) { return max(old, x); }},
      {"Mul", [](Scalar x, Scalar old) { return old * x; }},
      {"Div", [](Scalar x, Scalar old) { return old / x; }},
  };
  for (const auto &[name, update] : updates) {
    ops.add(formatMessage("Scatter{0} ResourceScatter{0}", name),
            [update](OpKernelContext &op) { scatterIntoVariable(op, update); });
    if (name == ops::Mul || name == ops::Div)
      continue;
    ops.add(formatMessage("ScatterNd{0} ResourceScatterNd{0}", name),
            [update](OpKernelContext &op) {
              scatterAtCoordinates(op, op.variable(0).beginUpdate(op.machine), op.input(1),
                                   op.input(2), update);
              op.forwardRef();
            });
    ops.add("TensorScatter" + name + (name == ops::Add ? " ScatterNdNonAliasingAdd" : ""),
            [update](OpKernelContext &op) {
              Tensor result = op.machine.copyOf(op.input(0));
              scatterAtCoordinates(op, result, op.input(1), op.input(2), update);
              op.setOutput(result);
            });
  }
  for (const auto &[name, update] : llvm::ArrayRef(updates).take_front(3))
    ops.add("Inplace" + name, [update](OpKernelContext &op) { scatterInPlace(op, update); });
  ops.add("ScatterNd", [sum](OpKernelContext &op) {
    Tensor result = op.machine.filled(op.outputType(), op.intsInput(2), 0);
    scatterAtCoordinates(op, result, op.input(0), op.input(1), sum);
    op.setOutput(result);
  });
  ops.add("DynamicStitch ParallelDynamicStitch", dynamicStitch);
}

} // namespace tftidy::backend
