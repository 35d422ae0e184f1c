// Functions of floats, the activations among them, and their gradients.
#include "backend/ops/Operands.h"

namespace tftidy::backend {
namespace {

using S = Scalar;

constexpr double seluScale = 1.0507009873554805;
constexpr double seluFloor = 1.7580993408473768;

S sigmoid(S x) { return 1 / (1 + exp(-x)); }

/// The op whose formula takes its inputs and then its `alpha`.
OpFunction withAlpha(Formula formula) {
  return [formula](OpKernelContext &op) {
    llvm::SmallVector<StridedView, 3> inputs;
    for (const Tensor &input : op.inputs(0, formula.arity - 1))
      inputs.emplace_back(input);
    inputs.push_back(StridedView::number(op.outputType(), op.floatAttribute("alpha")));
    op.setOutput(op.machine.compute(op.outputType(), formula, inputs));
  };
}

} // namespace

void addFunctionOps(OpLibrary &ops) {
  auto add = [&](llvm::StringRef names, Formula formula) { ops.add(names, elementwise(formula)); };

  add("Sqrt", [](S x) { return sqrt(x); });
  add("SqrtGrad", [](S y, S grad) { return select(grad == 0, 0, 0.5 * grad / conj(y)); });
  add("Rsqrt", [](S x) { return 1 / sqrt(x); });
  add("RsqrtGrad",
      [](S y, S grad) { return select(grad == 0, 0, -0.5 * grad * conj(y) * conj(y * y)); });
  add("Exp", [](S x) { return exp(x); });
  add("Expm1", [](S x) { return expm1(x); });
  add("Log", [](S x) { return log(x); });
  add("Log1p", [](S x) { return log1p(x); });
  add("Xlogy", [](S x, S y) { return select(x == 0, 0, x * log(y)); });
  add("Xlog1py", [](S x, S y) { return select(x == 0, 0, x * log1p(y)); });
  add("Sin", [](S x) { return sin(x); });
  add("Cos", [](S x) { return cos(x); });
  add("Tan", [](S x) { return tan(x); });
  add("Asin", [](S x) { return asin(x); });
  add("Acos", [](S x) { return acos(x); });
  add("Atan", [](S x) { return atan(x); });
  add("Atan2", [](S y, S x) { return atan2(y, x); });
  add("Sinh", [](S x) { return sinh(x); });
  add("Cosh", [](S x) { return cosh(x); });
  add("Asinh", [](S x) { return asinh(x); });
  add("Acosh", [](S x) { return acosh(x); });
  add("Atanh", [](S x) { return atanh(x); });
  add("Erf", [](S x) { return erf(x); });
  add("Erfc", [](S x) { return erfc(x); });

  add("Tanh", [](S x) { return tanh(x); });
  add("TanhGrad", [](S y, S grad) { return grad * (1 - y * y); });
  add("Sigmoid", [](S x) { return sigmoid(x); });
  add("SigmoidGrad", [](S y, S grad) { return grad * y * (1 - y); });
  add("Relu", [](S x) { return select(x < 0, 0, x); });
  add("ReluGrad", [](S grad, S x) { return grad * (x > 0).to(grad.dtype()); });
  add("Relu6", [](S x) { return select(x < 0, 0, select(x > 6, 6, x)); });
  add("Relu6Grad", [](S grad, S x) { return grad * ((x > 0) & (x < 6)).to(grad.dtype()); });
  ops.add("LeakyRelu", withAlpha([](S x, S alpha) { return select(x > 0, x, x * alpha); }));
  ops.add("LeakyReluGrad",
          withAlpha([](S grad, S x, S alpha) { return select(x > 0, grad, grad * alpha); }));
  add("Elu", [](S x) { return select(x < 0, exp(x) - 1, x); });
  add("EluGrad", [](S grad, S y) { return select(y < 0, (y + 1) * grad, grad); });
  add("Selu", [](S x) { return select(x < 0, seluFloor * (exp(x) - 1), seluScale * x); });
  add("SeluGrad", [](S grad, S y) { return grad * select(y < 0, y + seluFloor, seluScale); });
  add("Softplus", [](S x) { return max(x, 0) + log1p(exp(-abs(x))); });
  add("SoftplusGrad", [](S grad, S x) { return grad * sigmoid(x); });
  add("Softsign", [](S x) { return x / (abs(x) + 1); });
  add("SoftsignGrad", [](S grad, S x) { return grad / ((abs(x) + 1) * (abs(x) + 1)); });
}

} // namespace tftidy::backend
