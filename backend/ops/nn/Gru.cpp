// One step of a GRU, and its gradient (kernels/rnn/gru_ops.cc).

#include "backend/ops/Operands.h"

namespace tftidy::backend {
namespace {

using S = Scalar;

/// Inputs 0 to 5, which both ops have.
struct Gru {
  explicit Gru(OpKernelContext &op)
      : op(op), dtype(op.outputType()), x(op.input(0)), before(op.input(1)),
        gateWeights(op.input(2)), candidateWeights(op.input(3)) {
    requireRank(x, 2, "the input");
    requireShape(before, {x.size(0), -1}, "the state");
    width = x.size(1);
    cells = before.size(1);
    requireShape(gateWeights, {width + cells, 2 * cells}, "the weights of the gates");
    requireShape(candidateWeights, {width + cells, cells}, "the weights of the candidate");
    requireShape(op.input(4), {2 * cells}, "the biases of the gates");
    requireShape(op.input(5), {cells}, "the biases of the candidate");
  }

  /// The input and beside it `state`, times `weights`.
  Tensor project(const Tensor &state, const Tensor &weights) const {
    Tensor both = op.allocate(dtype, {x.size(0), width + cells});
    op.machine.copy(StridedView(both).slice(1, 0, width), x);
    op.machine.copy(StridedView(both).slice(1, width, cells), state);
    return multiply(op.machine, both, weights);
  }

  void forward() const {
    StridedView gates =
        op.machine.compute(dtype, [](S sum, S bias) { return 1 / (1 + exp(-(sum + bias))); },
                           {project(before, gateWeights), op.input(4)});
    Tensor reset = op.machine.copyOf(gates.slice(1, 0, cells));
    Tensor update = op.machine.copyOf(gates.slice(1, cells, cells));
    Tensor kept = op.machine.compute(dtype, [](S h, S r) { return h * r; }, {before, reset});
    op.setOutput(0, reset);
    op.setOutput(1, update);
    op.machine.map(
        [](S sum, S bias, S u, S h) {
          S candidate = tanh(sum + bias);
          return std::array{candidate, (u * (h - candidate)) + candidate};
        },
        {project(kept, candidateWeights), op.input(5), update, before},
        {op.allocateOutput(2, before.shape()), op.allocateOutput(3, before.shape())});
  }

  void backward() const {
    std::vector<Tensor> given = op.inputs(6, 4);
    for (const Tensor &tensor : given)
      requireShape(tensor, before.shape(), "each gate and gradient");
    const auto &[reset, update, candidate, grad] = std::tie(given[0], given[1], given[2], given[3]);
    Tensor dCandidate = op.allocateOutput(2, before.shape());
    Tensor dGates = op.allocateOutput(3, {x.size(0), 2 * cells});
    op.machine.map(
        [](S dh, S u, S c, S h) {
          return std::array{dh * (1 - u) * (1 - (c * c)), dh * (h - c) * u * (1 - u)};
        },
        {grad, update, candidate, before},
        {dCandidate, StridedView(dGates).slice(1, cells, cells)});
    StridedView viaCandidate = multiply(op.machine, dCandidate, candidateWeights, false, true);
    StridedView dKept = viaCandidate.slice(1, width, cells);
    op.machine.map([](S d, S h, S r) { return d * h * r * (1 - r); }, {dKept, before, reset},
                   StridedView(dGates).slice(1, 0, cells));
    StridedView viaGates = multiply(op.machine, dGates, gateWeights, false, true);
    op.setOutput(
        0, op.machine.compute(dtype, [](S a, S b) { return a + b; },
                              {viaGates.slice(1, 0, width), viaCandidate.slice(1, 0, width)}));
    op.setOutput(1, op.machine.compute(
                        dtype, [](S own, S d, S r, S dh, S u) { return own + (d * r) + (dh * u); },
                        {viaGates.slice(1, width, cells), dKept, reset, grad, update}));
  }

  OpKernelContext &op;
  DType dtype;
  Tensor x;
  Tensor before;
  Tensor gateWeights;
  Tensor candidateWeights;
  std::int64_t width = 0;
  std::int64_t cells = 0;
};

} // namespace

void addGruOps(OpLibrary &ops) {
  ops.add("GRUBlockCell", [](OpKernelContext &op) { Gru(op).forward(); });
  ops.add("GRUBlockCellGrad", [](OpKernelContext &op) { Gru(op).backward(); });
}

} // namespace tftidy::backend
