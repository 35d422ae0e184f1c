// The gradient accumulators of SyncReplicasOptimizer (kernels/conditional_accumulator_base.cc).

#include "backend/ops/Families.h"
#include "backend/ops/host/Elements.h"

namespace tftidy::backend {
namespace {

/// One row of a sparse sum.
struct Row {
  std::int64_t index;
  Tensor sum;
  std::int64_t count;
};

struct Accumulator : Object {
  Accumulator(const OpKernelContext &op, bool isSparse)
      : isSparse(isSparse), dtype(op.typeAttribute("dtype")), shape(op.shapeAttribute("shape")),
        averages(op.stringAttribute("reduction_type") != "SUM") {}

  std::vector<Tensor> contents() const override {
    std::vector<Tensor> tensors = {Tensor::ofInts(DType::I64, {globalStep, count})};
    if (sum)
      tensors.push_back(sum);
    for (const Row &row : rows)
      tensors.insert(tensors.end(), {Tensor::ofInts(DType::I64, {row.index, row.count}), row.sum});
    return tensors;
  }

  bool isSparse;
  DType dtype;
  std::optional<Shape> shape;
  bool averages;
  std::int64_t globalStep = 0;
  std::int64_t count = 0;
  /// Of the `count` gradients since the last was taken. A sparse accumulator has rows instead.
  Tensor sum;
  std::vector<Row> rows;
  Shape rowShape;
};

Accumulator &accumulatorOf(const OpKernelContext &op) {
  return op.object<Accumulator>(0, "an accumulator");
}

Accumulator &accumulatorOf(const OpKernelContext &op, bool isSparse) {
  Accumulator &accumulator = accumulatorOf(op);
  require(accumulator.isSparse == isSparse, "input 0 must be a {0} accumulator",
          isSparse ? "sparse" : "dense");
  return accumulator;
}

OpFunction makeAccumulator(bool isSparse) {
  return [=](OpKernelContext &op) {
    op.setHandle(
        op.shared("accumulator", [&] { return std::make_shared<Accumulator>(op, isSparse); }));
  };
}

Tensor add(OpKernelContext &op, const Tensor &a, const Tensor &b) {
  return op.machine.compute(a.dtype(), [](Scalar x, Scalar y) { return x + y; }, {a, b});
}

Tensor reduce(OpKernelContext &op, const Tensor &sum, std::int64_t count) {
  return op.machine.compute(
      sum.dtype(), [](Scalar x, Scalar divisor) { return x / divisor; },
      {sum, StridedView::number(sum.dtype(), accumulatorOf(op).averages ? count : 1)});
}

void apply(OpKernelContext &op) {
  Accumulator &accumulator = accumulatorOf(op, /*isSparse=*/false);
  if (op.intInput(1) < accumulator.globalStep)
    return; // A stale gradient is dropped.
  const Tensor &gradient = op.input(2);
  requireDType(gradient, accumulator.dtype, "the gradient");
  if (accumulator.shape)
    requireShape(gradient, *accumulator.shape, "the gradient");
  if (accumulator.count == 0) {
    accumulator.sum = op.machine.copyOf(gradient);
  } else {
    requireShape(gradient, accumulator.sum.shape(), "the gradient");
    accumulator.sum = add(op, accumulator.sum, gradient);
  }
  ++accumulator.count;
}

/// It merges the rows as if both lists were sorted (kernels/sparse_conditional_accumulator.h).
void applySparse(OpKernelContext &op) {
  Accumulator &accumulator = accumulatorOf(op, /*isSparse=*/true);
  if (op.intInput(1) < accumulator.globalStep)
    return;
  Tensor values = op.machine.copyOf(op.input(3));
  requireDType(values, accumulator.dtype, "the gradient");
  requireShape(op.input(2), {values.size(0)}, "the indices");
  if (const std::optional<Shape> &shape = accumulator.shape; shape && !shape->empty()) {
    // TensorFlow checks only as many axes as the accumulator states.
    require(values.rank() >= shape->rank() &&
                fits(values.shape().before(shape->rank()), shape->with(0, -1)),
            "the gradient must suit the shape {0}, and is {1}", *shape, values);
    for (std::int64_t index : op.input(2).ints())
      if (shape->front() > 0 && index >= 0)
        requireIndex(index, shape->front());
  }
  if (accumulator.count > 0)
    requireShape(values, Shape{-1} + accumulator.rowShape, "the gradient");
  accumulator.rowShape = values.shape().from(1);

  std::vector<Row> merged;
  llvm::ArrayRef<Row> earlier = accumulator.rows;
  for (auto [k, index] : llvm::enumerate(op.input(2).ints())) {
    while (!earlier.empty() && earlier.front().index < index)
      merged.push_back(earlier.consume_front());
    if (!earlier.empty() && earlier.front().index == index) {
      const Row &same = earlier.consume_front();
      merged.push_back({index, add(op, same.sum, values.row(k)), same.count + 1});
    } else {
      merged.push_back({index, values.row(k), 1});
    }
  }
  llvm::append_range(merged, earlier);
  accumulator.rows = std::move(merged);
  ++accumulator.count;
}

/// Empties the count and returns it; or nothing, if the op has to wait.
std::optional<std::int64_t> beginTaking(OpKernelContext &op, bool isSparse) {
  Accumulator &accumulator = accumulatorOf(op, isSparse);
  require(op.intInput(1) > 0, "it must ask for at least one gradient");
  if (accumulator.count < op.intInput(1)) {
    op.wait("the accumulator has too few gradients");
    return std::nullopt;
  }
  ++accumulator.globalStep;
  return std::exchange(accumulator.count, 0);
}

void take(OpKernelContext &op) {
  if (std::optional<std::int64_t> count = beginTaking(op, /*isSparse=*/false))
    op.setOutput(reduce(op, std::exchange(accumulatorOf(op).sum, {}), *count));
}

void takeSparse(OpKernelContext &op) {
  if (!beginTaking(op, /*isSparse=*/true))
    return;
  Accumulator &accumulator = accumulatorOf(op);
  std::vector<std::int64_t> indices;
  std::vector<Tensor> values;
  for (const Row &row : std::exchange(accumulator.rows, {})) {
    indices.push_back(row.index);
    values.push_back(reduce(op, row.sum, row.count));
  }
  std::int64_t height =
      accumulator.shape && !accumulator.shape->empty() ? accumulator.shape->front() : -1;
  op.setOutput(0, Tensor::ofInts(DType::I64, indices));
  op.setOutput(1, stack(op.machine, accumulator.dtype, accumulator.rowShape, values));
  op.setOutput(2, Tensor::ofInts(DType::I64, Shape{height} + accumulator.rowShape));
}

} // namespace

void addAccumulatorOps(OpLibrary &ops) {
  auto addBoth = [&](llvm::StringRef name, const OpFunction &run) {
    ops.add(formatMessage("{0} Resource{0}", name), run);
  };
  ops.add("SparseConditionalAccumulator", makeAccumulator(/*isSparse=*/true));
  ops.add("SparseAccumulatorApplyGradient", applySparse);
  ops.add("SparseAccumulatorTakeGradient", takeSparse);
  addBoth("ConditionalAccumulator", makeAccumulator(/*isSparse=*/false));
  addBoth("AccumulatorApplyGradient", apply);
  addBoth("AccumulatorTakeGradient", take);
  addBoth("AccumulatorNumAccumulated", [](OpKernelContext &op) {
    op.setOutput(Tensor::ofInt(DType::I32, accumulatorOf(op).count));
  });
  addBoth("AccumulatorSetGlobalStep",
          [](OpKernelContext &op) { accumulatorOf(op).globalStep = op.intInput(1); });
}

} // namespace tftidy::backend
