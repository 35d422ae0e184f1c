// Ops that pass a tensor on. Merge, Enter, Exit and NextIteration are the executor's own.
#include "backend/executor/Session.h"
#include "backend/ops/Operands.h"
#include "backend/tensor/Arrays.h"

namespace tftidy::backend {
namespace {

/// A ref stays one only if the output is declared so.
void passOn(OpKernelContext &op, int input, int output) {
  require(output < op.outputCount(), "it has too few outputs");
  op.setOutput(output, op.node.outputs[output].isRef() ? op.rawInput(input) : op.input(input));
}

void identity(OpKernelContext &op) {
  for (int index = 0; index < op.outputCount(); ++index)
    passOn(op, index, index);
}

void constant(OpKernelContext &op) {
  Tensor &value = op.session.constantOf(op.node);
  if (!value)
    value = decodeConstant(op.node.attribute("value"), [&](DType dtype, const Shape &shape) {
      return op.allocate(dtype, shape);
    });
  op.setOutput(value);
}

void switchOnIndex(OpKernelContext &op) {
  std::int64_t index = op.intInput(1);
  passOn(op, 0, index >= 0 && index < op.outputCount() ? index : op.outputCount() - 1);
}

void checkNumerics(OpKernelContext &op) {
  if (anyOf(op.machine, [](Scalar x) { return isNan(x * 0); }, op.input(0)))
    fail("its input holds a NaN or an infinity: {0}", quote(op.stringAttribute("message")));
  identity(op);
}

} // namespace

void addForwardingOps(OpLibrary &ops) {
  ops.add("NoOp _Retval _DeviceRetval", [](OpKernelContext &) {});
  ops.add("Const HostConst arith.constant", constant);
  ops.add("Identity IdentityN RefIdentity StopGradient PreventGradient DebugGradientIdentity "
          "DebugGradientRefIdentity GuaranteeConst PlaceholderWithDefault LoopCond XlaSharding "
          "_EagerConst tensor.cast",
          identity);
  ops.add("Snapshot DeepCopy",
          [](OpKernelContext &op) { op.setOutput(op.machine.copyOf(op.input(0))); });
  ops.add("EnsureShape", [](OpKernelContext &op) {
    if (std::optional<Shape> shape = op.shapeAttribute("shape"))
      requireShape(op.input(0), *shape, "its input");
    identity(op);
  });
  ops.add("CheckNumerics CheckNumericsV2", checkNumerics);
  ops.add("FakeParam",
          [](OpKernelContext &op) { op.setOutput(op.allocate(op.outputType(), {0})); });

  ops.add("Switch RefSwitch", [](OpKernelContext &op) {
    requireRank(op.input(1), 0, "the predicate");
    passOn(op, 0, op.intInput(1) != 0 ? 1 : 0);
  });
  ops.add("_SwitchN", switchOnIndex);
  ops.add("RefSelect", [](OpKernelContext &op) {
    requireIndex(op.intInput(0), op.inputCount() - 1);
    passOn(op, 1 + op.intInput(0), 0);
  });
}

} // namespace tftidy::backend
