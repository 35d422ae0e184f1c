#include "backend/ops/Operands.h"

#include <limits>

namespace tftidy::backend {
namespace {

using S = Scalar;

constexpr double infinity = std::numeric_limits<double>::infinity();

OpFunction equality(bool wantsEqual, Formula formula) {
  return [wantsEqual, compare = elementwise(formula)](OpKernelContext &op) {
    Shape shape;
    auto broadcast = [&] { shape = broadcastShapes(op.input(0).shape(), op.input(1).shape()); };
    if (op.flag("incompatible_shape_error"))
      broadcast();
    else if (attempt(broadcast))
      return op.setOutput(Tensor::ofBool(!wantsEqual));
    if (op.input(0).dtype() != DType::String)
      return compare(op);
    Tensor left = op.machine.copyOf(StridedView(op.input(0)).broadcastTo(shape));
    Tensor right = op.machine.copyOf(StridedView(op.input(1)).broadcastTo(shape));
    for (auto [result, a, b] :
         llvm::zip(op.allocateOutput(0, shape).mutableBytes(), left.strings(), right.strings()))
      result = (a == b) == wantsEqual;
  };
}

void choose(OpKernelContext &op, const StridedView &condition) {
  const Tensor &ifTrue = op.input(1);
  const Tensor &ifFalse = op.input(2);
  if (isReal(partTypeOf(ifTrue.dtype())))
    return op.setOutput(op.machine.compute(ifTrue.dtype(),
                                           [](S c, S a, S b) { return select(c, a, b); },
                                           {condition, ifTrue, ifFalse}));
  // What kernels cannot hold is gathered from the two choices, stacked.
  Shape shape = broadcastShapes(condition.sizes, broadcastShapes(ifTrue.shape(), ifFalse.shape()));
  StridedView both = op.allocate(ifTrue.dtype(), Shape{2} + shape);
  op.machine.copy(both.select(0, 0), ifFalse);
  op.machine.copy(both.select(0, 1), ifTrue);
  StridedView sides = op.machine.compute(DType::I64, Formula::identity(), condition);
  op.machine.copy(StridedView(op.allocateOutput(0, shape)).withAxis(0), both.indexed(0, 1), &sides);
}

/// The condition is one value, one for each row, or one for each element.
void selectByRows(OpKernelContext &op) {
  StridedView condition = op.input(0);
  const Shape &shape = op.input(1).shape();
  requireShape(op.input(2), shape, "the second choice");
  if (condition.rank() > 0)
    requireShape(op.input(0), condition.rank() == 1 && !shape.empty() ? shape.before(1) : shape,
                 "the condition");
  while (condition.rank() < shape.rank())
    condition = condition.withAxis(-1);
  choose(op, condition);
}

} // namespace

void addComparisonOps(OpLibrary &ops) {
  auto add = [&](llvm::StringRef names, Formula formula) { ops.add(names, elementwise(formula)); };

  ops.add("Equal", equality(true, [](S x, S y) { return x == y; }));
  ops.add("NotEqual", equality(false, [](S x, S y) { return x != y; }));
  add("Less", [](S x, S y) { return x < y; });
  add("LessEqual", [](S x, S y) { return x <= y; });
  add("Greater", [](S x, S y) { return x > y; });
  add("GreaterEqual", [](S x, S y) { return x >= y; });
  ops.add("ApproximateEqual", [](OpKernelContext &op) {
    StridedView tolerance =
        StridedView::number(op.input(0).dtype(), op.floatAttribute("tolerance"));
    op.setOutput(op.machine.compute(DType::Bool,
                                    [](S x, S y, S most) { return abs(x - y) <= most; },
                                    {op.input(0), op.input(1), tolerance}));
  });
  add("IsNan", [](S x) { return isNan(x); });
  add("IsInf", [](S x) { return abs(x) == infinity; });
  add("IsFinite", [](S x) { return abs(x) < infinity; });
  add("LogicalAnd", [](S x, S y) { return x & y; });
  add("LogicalOr", [](S x, S y) { return x | y; });
  add("LogicalNot", [](S x) { return ~x; });
  ops.add("Select", selectByRows);
  ops.add("SelectV2", [](OpKernelContext &op) { choose(op, op.input(0)); });
}

} // namespace tftidy::backend
