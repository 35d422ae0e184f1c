// An LSTM over a whole sequence or for one step, and its gradient (kernels/rnn/lstm_ops.cc).

#include "backend/ops/Operands.h"

namespace tftidy::backend {
namespace {

using S = Scalar;

S sigmoid(S x) { return 1 / (1 + exp(-x)); }

/// The four blocks of columns in a matrix of gates.
struct Gates {
  StridedView input;
  StridedView candidate;
  StridedView forget;
  StridedView output;
};

/// Inputs 0 to 8, which both ops have, in the dtype in which they are computed with.
class Lstm {
public:
  /// The V2 ops have the forget gate ahead of the candidate.
  /// A cell is a sequence of one step. It lacks input 0, the length, and the axis of time.
  Lstm(OpKernelContext &op, bool isV2)
      : op(op), machine(op.machine), isV2(isV2),
        isCell(op.node.is(ops::LSTMBlockCell, ops::LSTMBlockCellGrad)),
        dtype(computeTypeOf(op.outputType())), length(isCell ? 1 : op.intInput(0)), x(sequence(1)),
        firstState(operand(2)), firstOutput(operand(3)), weights(operand(4)), biases(operand(8)) {
    requireRank(x, 3, "the sequence");
    requireShape(firstState, {x.size(1), -1}, "the first cell state");
    cells = firstState.size(1);
    requireShape(firstOutput, firstState.shape(), "the first output");
    requireShape(weights, {x.size(2) + cells, 4 * cells}, "the weights");
    requireShape(biases, {4 * cells}, "the biases");
    requireIndex(length, x.size(0) + 1);
    for (auto [index, peephole] : llvm::enumerate(peepholes)) {
      requireShape(operand(5 + index), {cells}, "the weights of a peephole");
      peephole = op.flag("use_peephole") ? operand(5 + index) : zeros({cells});
    }
  }

  void forward() {
    std::array<Tensor, 7> results;
    for (Tensor &result : results)
      result = zeros(sequenceShape());
    const auto &[i, cs, f, o, ci, co, h] = results;
    double clip = op.floatAttribute("cell_clip");
    StridedView limit =
        StridedView::number(dtype, clip > 0 ? clip : std::numeric_limits<double>::infinity());
    StridedView forgetBias =
        StridedView::number(dtype, isV2 ? 0 : op.floatAttribute("forget_bias"));
    for (std::int64_t t = 0; t < length; ++t) {
      Tensor state = t == 0 ? firstState : cs.row(t - 1);
      Tensor sums = machine.compute(dtype, [](S sum, S bias) { return sum + bias; },
                                    {product(joined(t, h), weights), biases});
      Gates gates = gatesOf(sums);
      auto gate = [](S sum, S cell, S peephole, S bias) {
        return sigmoid(sum + bias + (cell * peephole));
      };
      StridedView noBias = StridedView::number(dtype, 0);
      machine.map(gate, {gates.input, state, peepholes[0], noBias}, {i.row(t)});
      machine.map(gate, {gates.forget, state, peepholes[1], forgetBias}, {f.row(t)});
      machine.map([](S sum) { return tanh(sum); }, {gates.candidate}, {ci.row(t)});
      Tensor next =
          machine.compute(dtype,
                          [](S in, S candidate, S forget, S cell, S most) {
                            return min(max((in * candidate) + (forget * cell), 0 - most), most);
                          },
                          {i.row(t), ci.row(t), f.row(t), state, limit});
      machine.copy(cs.row(t), next);
      machine.map(gate, {gates.output, next, peepholes[2], noBias}, {o.row(t)});
      machine.map([](S cell) { return tanh(cell); }, {next}, {co.row(t)});
      machine.map([](S a, S b) { return a * b; }, {co.row(t), o.row(t)}, {h.row(t)});
    }
    for (Tensor &result : results)
      result = isCell ? result.row(0) : result;
    finish(results);
  }

  void backward() {
    std::array<Tensor, 9> given;
    // A cell is not given its own output, which only a later step needs.
    constexpr std::size_t outputIndex = 6;
    for (auto [index, values] : llvm::enumerate(given)) {
      values = sequence(9 + index - (isCell && index > outputIndex));
      requireShape(values, sequenceShape(), "each sequence");
    }
    const auto &[i, cs, f, o, ci, co, h, csGrad, hGrad] = given;
    std::array results = {zeros(x.shape()),
                          zeros(firstState.shape()),
                          zeros(firstState.shape()),
                          zeros(weights.shape()),
                          zeros({cells}),
                          zeros({cells}),
                          zeros({cells}),
                          zeros(biases.shape())};
    const auto &[xGrad, stateGrad, outputGrad, wGrad, wciGrad, wcfGrad, wcoGrad, bGrad] = results;
    auto sum = [](S a, S b) { return a + b; };
    auto times = [](S a, S b) { return a * b; };
    auto throughGate = [](S gate, S grad, S factor) { return gate * (1 - gate) * grad * factor; };
    for (std::int64_t t = length - 1; t >= 0; --t) {
      Tensor state = t == 0 ? firstState : cs.row(t - 1);
      Tensor dh = machine.compute(dtype, sum, {hGrad.row(t), outputGrad});
      Tensor dGates = zeros({x.size(1), 4 * cells});
      Gates d = gatesOf(dGates);
      machine.map(throughGate, {o.row(t), dh, co.row(t)}, {d.output});
      Tensor dcs = machine.compute(
          dtype,
          [](S squashed, S grad, S out, S own, S later, S dOut, S peephole) {
            return ((1 - (squashed * squashed)) * grad * out) + (own + later) + (dOut * peephole);
          },
          {co.row(t), dh, o.row(t), csGrad.row(t), stateGrad, d.output, peepholes[2]});
      machine.map(
          [](S candidate, S grad, S in) { return (1 - (candidate * candidate)) * grad * in; },
          {ci.row(t), dcs, i.row(t)}, {d.candidate});
      machine.map(throughGate, {f.row(t), dcs, state}, {d.forget});
      machine.map(throughGate, {i.row(t), dcs, ci.row(t)}, {d.input});
      machine.map([](S grad, S forget, S dIn, S wci, S dForget,
                     S wcf) { return (grad * forget) + (dIn * wci) + (dForget * wcf); },
                  {dcs, f.row(t), d.input, peepholes[0], d.forget, peepholes[1]}, {stateGrad});

      if (op.flag("use_peephole")) {
        machine.accumulate(Reducer::Sum, times, {d.input, state}, wciGrad);
        machine.accumulate(Reducer::Sum, times, {d.forget, state}, wcfGrad);
        machine.accumulate(Reducer::Sum, times, {d.output, cs.row(t)}, wcoGrad);
      }
      if (isCell)
        return finish({stateGrad, dGates, wciGrad, wcfGrad, wcoGrad});

      StridedView dJoined = product(dGates, StridedView(weights).transposed({1, 0}));
      machine.copy(xGrad.row(t), dJoined.slice(1, 0, x.size(2)));
      machine.copy(outputGrad, dJoined.slice(1, x.size(2), cells));
      machine.map(sum, {product(StridedView(joined(t, h)).transposed({1, 0}), dGates)}, {wGrad});
      machine.accumulate(Reducer::Sum, Formula::identity(), {dGates}, bGrad);
    }
    finish(results);
  }

private:
  Tensor operand(int index) const { return machine.cast(op.input(index - isCell), dtype); }
  Tensor sequence(int index) const {
    Tensor given = operand(index);
    return isCell ? given.reshaped(Shape{1} + given.shape()) : given;
  }
  Tensor zeros(const Shape &shape) const { return machine.filled(dtype, shape, 0); }
  Shape sequenceShape() const { return x.shape().with(2, cells); }

  Gates gatesOf(const StridedView &matrix) const {
    auto block = [&](int index) { return matrix.slice(1, index * cells, cells); };
    return {block(0), block(isV2 ? 2 : 1), block(isV2 ? 1 : 2), block(3)};
  }

  /// The input at time `t`, and beside it the output of the time before.
  Tensor joined(std::int64_t t, const Tensor &outputs) const {
    Tensor both = op.allocate(dtype, {x.size(1), weights.size(0)});
    machine.copy(StridedView(both).slice(1, 0, x.size(2)), x.row(t));
    machine.copy(StridedView(both).slice(1, x.size(2), cells),
                 t == 0 ? firstOutput : outputs.row(t - 1));
    return both;
  }

  Tensor product(const StridedView &left, const StridedView &right) const {
    Tensor result = op.allocate(dtype, {1, left.sizes[0], right.sizes[1]});
    machine.multiply({left.withAxis(0), right.withAxis(0), result});
    return result.row(0);
  }

  void finish(llvm::ArrayRef<Tensor> results) {
    for (auto [index, result] : llvm::enumerate(results))
      op.setOutput(index, machine.cast(result, op.outputType(index)));
  }

  OpKernelContext &op;
  DeviceContext &machine;
  bool isV2;
  bool isCell;
  DType dtype;
  std::int64_t length;
  Tensor x;
  Tensor firstState;
  Tensor firstOutput;
  Tensor weights;
  Tensor biases;
  std::int64_t cells = 0;
  std::array<Tensor, 3> peepholes; ///< Of the input, forget and output gates; zeros if unused.
};

} // namespace

void addLstmOps(OpLibrary &ops) {
  ops.add("BlockLSTM LSTMBlockCell",
          [](OpKernelContext &op) { Lstm(op, /*isV2=*/false).forward(); });
  ops.add("BlockLSTMV2", [](OpKernelContext &op) { Lstm(op, /*isV2=*/true).forward(); });
  ops.add("BlockLSTMGrad LSTMBlockCellGrad",
          [](OpKernelContext &op) { Lstm(op, /*isV2=*/false).backward(); });
  ops.add("BlockLSTMGradV2", [](OpKernelContext &op) { Lstm(op, /*isV2=*/true).backward(); });
}

} // namespace tftidy::backend
