#include "backend/ops/Operands.h"

namespace tftidy::backend {
namespace {

using S = Scalar;

/// The parts of a softmax over the last axis, shifted so that no exponential overflows.
struct Softmax {
  Softmax(DeviceContext &machine, const StridedView &logits) : machine(machine), logits(logits) {
    DType wide = computeTypeOf(logits.dtype);
    Shape rows = logits.sizes.with(normalizeAxis(-1, logits.rank()), 1);
    largest = machine.reduce(wide, rows, Reducer::Max, Formula::identity(), logits);
    weights = machine.compute(wide, [](S x, S top) { return exp(x - top); }, {logits, largest});
    total = machine.reduce(wide, rows, Reducer::Sum, Formula::identity(), {weights});
  }

  Tensor logOfTotal() const {
    return machine.compute(total.dtype(), [](S x) { return log(x); }, {total});
  }

  DeviceContext &machine;
  StridedView logits;
  Tensor largest;
  Tensor weights;
  Tensor total;
};

void crossEntropy(OpKernelContext &op) {
  Shape shape = broadcastShapes(op.input(0).shape(), op.input(1).shape());
  require(shape.rank() == 2, "its logits and labels must be matrices");
  Softmax parts(op.machine, StridedView(op.input(0)).broadcastTo(shape));
  Tensor loss = op.machine.reduce(
      op.outputType(), parts.total.shape(), Reducer::Sum,
      [](S label, S x, S top, S logTotal) { return label * (logTotal - (x - top)); },
      {op.input(1), parts.logits, parts.largest, parts.logOfTotal()});
  op.setOutput(0, loss.reshaped({shape[0]}));
  op.setOutput(1,
               op.machine.compute(op.outputType(),
                                  [](S weight, S total, S label) { return weight / total - label; },
                                  {parts.weights, parts.total, op.input(1)}));
}

void sparseCrossEntropy(OpKernelContext &op) {
  const Tensor &logits = op.input(0);
  requireRank(logits, 2, "the logits");
  requireShape(op.input(1), {logits.size(0)}, "the labels");
  StridedView labels = StridedView(checkedIndices(op.input(1), logits.size(1))).withAxis(1);
  Softmax parts(op.machine, logits);
  op.machine.mapIndexed([](S x, S top, S total) { return log(total) - (x - top); }, labels,
                        {StridedView(logits).indexed(1, 1), parts.largest, parts.total},
                        StridedView(op.allocateOutput(0, {logits.size(0)})).withAxis(1));
  op.setOutput(1, op.machine.compute(op.outputType(),
                                     [](S weight, S total, S label, S column) {
                                       return weight / total - (label == column).to(weight.dtype());
                                     },
                                     {parts.weights, parts.total, labels,
                                      StridedView::coordinates(logits.shape(), 1)}));
}

} // namespace

void addSoftmaxOps(OpLibrary &ops) {
  ops.add("Softmax", [](OpKernelContext &op) {
    Softmax parts(op.machine, op.input(0));
    op.setOutput(op.machine.compute(op.outputType(),
                                    [](S weight, S total) { return weight / total; },
                                    {parts.weights, parts.total}));
  });
  ops.add("LogSoftmax", [](OpKernelContext &op) {
    Softmax parts(op.machine, op.input(0));
    op.setOutput(op.machine.compute(op.outputType(),
                                    [](S x, S top, S logTotal) { return x - top - logTotal; },
                                    {parts.logits, parts.largest, parts.logOfTotal()}));
  });
  ops.add("SoftmaxCrossEntropyWithLogits", crossEntropy);
  ops.add("SparseSoftmaxCrossEntropyWithLogits", sparseCrossEntropy);
}

} // namespace tftidy::backend
