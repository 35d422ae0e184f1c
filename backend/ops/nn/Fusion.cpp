#include "backend/ops/nn/Fusion.h"

#include <numbers>

namespace tftidy::backend {
namespace {

using S = Scalar;

/// Each takes the slope of a LeakyRelu after its input.
std::optional<Formula> activationNamed(llvm::StringRef name) {
  if (name == ops::Relu)
    return [](S x, S) { return select(x < 0, 0, x); };
  if (name == ops::Relu6)
    return [](S x, S) { return min(max(x, 0), 6); };
  if (name == ops::Elu)
    return [](S x, S) { return select(x < 0, exp(x) - 1, x); };
  if (name == ops::LeakyRelu)
    return [](S x, S slope) { return select(x < 0, x * slope, x); };
  if (name == ops::Tanh)
    return [](S x, S) { return tanh(x); };
  if (name == ops::Sigmoid)
    return [](S x, S) { return 1 / (1 + exp(-x)); };
  if (name == "GeluExact")
    return [](S x, S) { return 0.5 * x * (1 + erf(x / std::numbers::sqrt2)); };
  if (name == "GeluApproximate")
    return [](S x, S) {
      constexpr double rootOfTwoOverPi = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
      return 0.5 * x * (1 + tanh(rootOfTwoOverPi * (x + (0.044715 * x * x * x))));
    };
  return std::nullopt;
}

} // namespace

void finishFusion(OpKernelContext &op, Tensor product) {
  int next = 2;
  DType dtype = product.dtype();
  auto nextVector = [&] {
    int axis = op.stringAttribute("data_format").starts_with("NC") ? 1 : product.rank() - 1;
    requireShape(op.input(next), {product.size(axis)}, "a value for each channel");
    return op.input(next++).reshaped(Shape(product.rank(), 1).with(axis, product.size(axis)));
  };
  auto number = [&](const char *key) {
    return StridedView::number(computeTypeOf(dtype), op.has(key) ? op.floatAttribute(key) : 0);
  };
  auto sum = [](S x, S y) { return x + y; };
  for (llvm::StringRef name : op.stringsAttribute("fused_ops")) {
    if (name == ops::BiasAdd)
      product = op.machine.compute(dtype, sum, {product, nextVector()});
    else if (name == ops::Add)
      product = op.machine.compute(dtype, sum, {product, op.input(next++)});
    else if (name == ops::FusedBatchNorm)
      product = op.machine.compute(
          dtype,
          [](S x, S scale, S offset, S mean, S variance, S epsilon) {
            return ((x - mean) * (scale / sqrt(variance + epsilon))) + offset;
          },
          {product, nextVector(), nextVector(), nextVector(), nextVector(), number("epsilon")});
    else if (std::optional<Formula> activation = activationNamed(name))
      product = op.machine.compute(dtype, *activation, {product, number("leakyrelu_alpha")});
    else
      unsupported("there is no lowering for {0} as a fused op", quote(name));
  }
  op.setOutput(std::move(product));
}

} // namespace tftidy::backend
