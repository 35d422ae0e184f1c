// A rule is given the op's hyperparameters and gradient, in the op's order, and then its variables.
// It serves the ref and the resource form, and the dense and the sparse one.
#include "backend/ops/Operands.h"

namespace tftidy::backend {
namespace {

using S = Scalar;

void apply(OpKernelContext &op, Formula rule) {
  llvm::ArrayRef<ArgDef> arguments = op.node.op->inputs;
  require(std::ssize(arguments) == op.inputCount(), "it takes {0}",
          pluralize(arguments.size(), "input"));
  auto isVariable = [](const ArgDef &argument) {
    return argument.isRef || (argument.dtype && tf_type::isResource(argument.dtype));
  };
  const auto *indices = llvm::find_if(arguments, [](auto &a) { return a.name == "indices"; });
  bool isSparse = indices != arguments.end();

  Shape shape = op.variable(0).read().shape();
  Tensor rows;
  if (isSparse) {
    requireRank(op.input(indices - arguments.begin()), 1, "the indices");
    rows = checkedIndices(op.input(indices - arguments.begin()), op.variable(0).read().size(0));
  }

  llvm::SmallVector<StridedView, 8> inputs;
  llvm::SmallVector<StridedView, 4> variables;
  for (auto [index, argument] : llvm::enumerate(arguments)) {
    std::string what = quote(argument.name);
    if (isVariable(argument)) {
      Tensor value = op.variable(index).beginUpdate(op.machine);
      requireShape(value, shape, what);
      variables.push_back(isSparse ? StridedView(asMatrix(value, 1)).indexed(0, rows.count())
                                   : value);
    } else if (argument.name == "grad" || argument.name == "delta") {
      requireShape(op.input(index), isSparse ? shape.with(0, rows.count()) : shape, what);
      inputs.emplace_back(isSparse ? asMatrix(op.input(index), 1) : op.input(index));
    } else if (&argument != indices) {
      requireRank(op.input(index), 0, what);
      inputs.emplace_back(op.input(index));
    }
  }
  if (isSparse)
    op.machine.mapIndexed(rule, StridedView(rows).withAxis(1), inputs, variables);
  else
    op.machine.map(rule, inputs, variables);
  op.forwardRef();
}

/// Moves `x` toward 0 by `l1`, and scales it down by `l2`.
S shrink(S x, S rate, S l1, S l2) {
  return select(l1 > 0, sign(x) * max(abs(x) - rate * l1, 0), x) / (1 + l2 * rate);
}

template <bool IsNesterov>
constexpr auto momentum = [](S rate, S grad, S momentum, S var, S accum) {
  accum = accum * momentum + grad;
  return std::array{var - (IsNesterov ? grad * rate + accum * momentum * rate : accum * rate),
                    accum};
};

template <bool IsNesterov>
constexpr auto kerasMomentum = [](S rate, S grad, S momentum, S var, S accum) {
  accum = accum * momentum - grad * rate;
  return std::array{var + (IsNesterov ? accum * momentum - grad * rate : accum), accum};
};

template <bool IsNesterov>
constexpr auto adam =
    [](S power1, S power2, S rate, S beta1, S beta2, S epsilon, S grad, S var, S m, S v) {
      m = m + (grad - m) * (1 - beta1);
      v = v + (grad * grad - v) * (1 - beta2);
      S direction = IsNesterov ? grad * (1 - beta1) + beta1 * m : m;
      return std::array{
          var - direction * (rate * sqrt(1 - power2) / (1 - power1)) / (sqrt(v) + epsilon), m, v};
    };

constexpr auto amsgrad = [](S power1, S power2, S rate, S beta1, S beta2, S epsilon, S grad, S var,
                            S m, S v, S peak) {
  m = m + (grad - m) * (1 - beta1);
  v = v + (grad * grad - v) * (1 - beta2);
  peak = max(peak, v);
  return std::array{var - m * (rate * sqrt(1 - power2) / (1 - power1)) / (sqrt(peak) + epsilon), m,
                    v, peak};
};

constexpr auto adaMax = [](S power1, S rate, S beta1, S beta2, S epsilon, S grad, S var, S m, S v) {
  m = m + (grad - m) * (1 - beta1);
  v = max(beta2 * v, abs(grad));
  return std::array{var - rate / (1 - power1) * (m / (v + epsilon)), m, v};
};

constexpr auto adadelta = [](S rate, S rho, S epsilon, S grad, S var, S accum, S steps) {
  accum = accum * rho + grad * grad * (1 - rho);
  S step = sqrt(steps + epsilon) / sqrt(accum + epsilon) * grad;
  return std::array{var - step * rate, accum, steps * rho + step * step * (1 - rho)};
};

template <bool UpdatesSlots>
constexpr auto adagradV2 = [](S rate, S epsilon, S grad, S var, S accum) {
  accum = UpdatesSlots ? accum + grad * grad : accum;
  return std::array{var - grad * rate / (sqrt(accum) + epsilon), accum};
};

template <bool UpdatesSlots>
constexpr auto adagrad = [](S rate, S grad, S var, S accum) {
  return adagradV2<UpdatesSlots>(rate, 0, grad, var, accum);
};

constexpr auto adagradDA = [](S grad, S rate, S l1, S l2, S step, S, S sum, S squares) {
  sum = sum + grad;
  squares = squares + grad * grad;
  step = step.to(grad.dtype());
  S pull = select(l1 > 0, sign(sum) * max(abs(sum) - step * l1, 0), sum);
  return std::array{-rate * pull / (l2 * step * rate + sqrt(squares)), sum, squares};
};

constexpr auto proximalAdagrad = [](S rate, S l1, S l2, S grad, S var, S accum) {
  accum = accum + grad * grad;
  rate = rate / sqrt(accum);
  return std::array{shrink(var - grad * rate, rate, l1, l2), accum};
};

constexpr auto rmsProp = [](S rate, S rho, S momentum, S epsilon, S grad, S var, S squares,
                            S step) {
  squares = squares + (grad * grad - squares) * (1 - rho);
  step = step * momentum + grad * rate / sqrt(squares + epsilon);
  return std::array{var - step, squares, step};
};

constexpr auto centeredRmsProp = [](S rate, S rho, S momentum, S epsilon, S grad, S var, S mean,
                                    S squares, S step) {
  squares = squares + (grad * grad - squares) * (1 - rho);
  mean = mean + (grad - mean) * (1 - rho);
  step = step * momentum + grad * rate / sqrt(squares - mean * mean + epsilon);
  return std::array{var - step, mean, squares, step};
};

template <bool ScalesByRate>
constexpr auto ftrlV2 = [](S grad, S rate, S l1, S l2, S shrinkage, S power, S var, S accum,
                           S linear) {
  auto raise = [&](S x) { return select(power == -0.5, sqrt(x), pow(x, -power)); };
  S grown = accum + grad * grad;
  S shrunk = grad + 2 * shrinkage * var;
  S change = raise(grown) - raise(accum);
  linear = linear + (ScalesByRate ? shrunk * rate - change * var : shrunk - change / rate * var);
  S bound = ScalesByRate ? l1 * rate : l1;
  S quadratic = ScalesByRate ? raise(grown) + 2 * l2 * rate : raise(grown) / rate + 2 * l2;
  return std::array{select(abs(linear) > bound, (bound * sign(linear) - linear) / quadratic, 0),
                    grown, linear};
};

template <bool ScalesByRate>
constexpr auto ftrl = [](S grad, S rate, S l1, S l2, S power, S var, S accum, S linear) {
  return ftrlV2<ScalesByRate>(grad, rate, l1, l2, grad.constant(0), power, var, accum, linear);
};

constexpr auto addSign = [](S rate, S alpha, S decay, S beta, S grad, S var, S m) {
  m = m * beta + grad * (1 - beta);
  return std::array{var - rate * (alpha + decay * sign(grad) * sign(m)) * grad, m};
};

constexpr auto powerSign = [](S rate, S logBase, S decay, S beta, S grad, S var, S m) {
  m = m * beta + grad * (1 - beta);
  return std::array{var - rate * exp(logBase * decay * sign(grad) * sign(m)) * grad, m};
};

} // namespace

void addOptimizerOps(OpLibrary &ops) {
  constexpr llvm::StringLiteral dense = "Apply ResourceApply";
  constexpr llvm::StringLiteral all = "Apply ResourceApply SparseApply ResourceSparseApply";
  auto addEither = [&](llvm::StringRef prefixes, llvm::StringRef name, const char *flag,
                       Formula ifSet, Formula ifClear) {
    for (llvm::StringRef prefix : llvm::split(prefixes, ' '))
      ops.add((prefix + name).str(),
              [=](OpKernelContext &op) { apply(op, op.flag(flag) ? ifSet : ifClear); });
  };
  auto add = [&](llvm::StringRef prefixes, llvm::StringRef name, Formula rule) {
    addEither(prefixes, name, "", rule, rule);
  };

  add(dense, "GradientDescent", [](S rate, S grad, S var) { return var - grad * rate; });
  add(all, "ProximalGradientDescent",
      [](S rate, S l1, S l2, S grad, S var) { return shrink(var - grad * rate, rate, l1, l2); });
  addEither(all, "Momentum", "use_nesterov", momentum<true>, momentum<false>);
  addEither("ResourceApply ResourceSparseApply", "KerasMomentum", "use_nesterov",
            kerasMomentum<true>, kerasMomentum<false>);
  addEither(dense, "Adam", "use_nesterov", adam<true>, adam<false>);
  add("ResourceApply", "AdamWithAmsgrad", amsgrad);
  add(dense, "AdaMax", adaMax);
  add(all, "Adadelta", adadelta);
  addEither(all, "Adagrad", "update_slots", adagrad<true>, adagrad<false>);
  addEither(all, "AdagradV2", "update_slots", adagradV2<true>, adagradV2<false>);
  add(all, "AdagradDA", adagradDA);
  add(all, "ProximalAdagrad", proximalAdagrad);
  add(all, "RMSProp", rmsProp);
  add(all, "CenteredRMSProp", centeredRmsProp);
  addEither(all, "Ftrl", "multiply_linear_by_lr", ftrl<true>, ftrl<false>);
  addEither(all, "FtrlV2", "multiply_linear_by_lr", ftrlV2<true>, ftrlV2<false>);
  add(dense, "AddSign", addSign);
  add(dense, "PowerSign", powerSign);
}

} // namespace tftidy::backend
