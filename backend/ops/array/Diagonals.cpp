// Ops on the diagonals and bands of matrices.

#include "backend/ops/Operands.h"

namespace tftidy::backend {
namespace {

void requireMatrices(const Tensor &tensor) {
  require(tensor.rank() >= 2, "{0} holds no matrices", tensor);
}

void matrixBandPart(OpKernelContext &op) {
  const Tensor &input = op.input(0);
  requireMatrices(input);
  auto limit = [&](int index) {
    std::int64_t count = scalarInput(op, index).onlyInt();
    require(count <= input.size(index - 3), "{0} has no {1} diagonals on that side", input, count);
    return StridedView::bits(DType::I64, count < 0 ? INT64_MAX : count);
  };
  op.setOutput(op.machine.compute(
      input.dtype(),
      [](Scalar x, Scalar row, Scalar column, Scalar below, Scalar above) {
        return select((row - column <= below) & (column - row <= above), x, 0);
      },
      {input, StridedView::coordinates(input.shape(), input.rank() - 2),
       StridedView::coordinates(input.shape(), input.rank() - 1), limit(1), limit(2)}));
}

/// Diagonal `k` of a batch of matrices. Those above the main one are positive.
StridedView diagonalOf(const Tensor &matrices, std::int64_t k = 0) {
  std::int64_t row = std::max<std::int64_t>(-k, 0);
  std::int64_t column = std::max<std::int64_t>(k, 0);
  std::int64_t length = std::min(matrices.size(-2) - row, matrices.size(-1) - column);
  StridedView view = StridedView(matrices).slice(-2, row, length).slice(-1, column, length);
  view.sizes.pop_back();
  view.strides.pop_back();
  view.strides.back() = matrices.size(-1) + 1;
  return view;
}

/// The diagonals from `low` to `high`. Packed, each is a row, with the highest first.
struct Band {
  /// The first forms of the ops have no input `index`, and mean the main diagonal.
  Band(const OpKernelContext &op, int index) {
    if (op.inputCount() <= index)
      return;
    Shape given = op.intsInput(index);
    require(given.rank() == 1 || given.rank() == 2, "it needs one diagonal, or the ends of a band");
    low = given.front();
    high = given.back();
    require(low <= high, "the band's ends are out of order");
    std::tie(alignsUpper, alignsLower) = op.stringAttribute("align").split('_');
  }

  /// The packed shape of the band of `matrices`.
  Shape packedShape(const Tensor &matrices) const {
    requireMatrices(matrices);
    std::int64_t rows = matrices.size(-2);
    std::int64_t columns = matrices.size(-1);
    for (std::int64_t k : {low, high})
      require(k == 0 || (k > -rows && k < columns), "{0} has no diagonal {1}", matrices, k);
    return matrices.shape().before(matrices.rank() - 2) +
           (low == high ? Shape() : Shape{high - low + 1}) +
           Shape{std::min(rows + std::min<std::int64_t>(high, 0),
                          columns - std::max<std::int64_t>(low, 0))};
  }

  /// Where `diagonal`, which is number `k`, is in `packed`.
  StridedView placeOf(const Tensor &packed, std::int64_t k, const StridedView &diagonal) const {
    std::int64_t length = diagonal.sizes.back();
    bool isRight = (k >= 0 ? alignsUpper : alignsLower) == "RIGHT";
    StridedView row = low == high ? packed : StridedView(packed).select(-2, high - k);
    return row.slice(-1, isRight ? packed.size(-1) - length : 0, length);
  }

  void unpack(DeviceContext &machine, const Tensor &packed, const Tensor &matrices) const {
    requireShape(packed, packedShape(matrices), "the diagonals");
    for (std::int64_t k = low; k <= high; ++k) {
      StridedView diagonal = diagonalOf(matrices, k);
      machine.copy(diagonal, placeOf(packed, k, diagonal));
    }
  }

  std::int64_t low = 0;
  std::int64_t high = 0;
  llvm::StringRef alignsUpper;
  llvm::StringRef alignsLower;
};

/// Filled with input `index`, or with zeros if there is none.
Tensor padded(OpKernelContext &op, const Shape &shape, int index) {
  Tensor result = op.machine.filled(op.outputType(), shape, 0);
  if (op.inputCount() > index)
    op.machine.copy(result, op.input(index).reshaped({}));
  return result;
}

void matrixDiag(OpKernelContext &op) {
  const Tensor &packed = op.input(0);
  Band band(op, 1);
  int batchAxes = packed.rank() - (band.low == band.high ? 1 : 2);
  require(batchAxes >= 0, "{0} holds too few diagonals", packed);
  std::int64_t leastRows = packed.size(-1) - std::min<std::int64_t>(band.high, 0);
  std::int64_t leastColumns = packed.size(-1) + std::max<std::int64_t>(band.low, 0);
  std::int64_t rows = op.inputCount() > 2 ? op.intInput(2) : -1;
  std::int64_t columns = op.inputCount() > 2 ? op.intInput(3) : -1;
  if (rows == -1 && columns == -1)
    rows = columns = std::max(leastRows, leastColumns);
  Tensor result =
      padded(op,
             packed.shape().before(batchAxes) +
                 Shape{rows == -1 ? leastRows : rows, columns == -1 ? leastColumns : columns},
             4);
  band.unpack(op.machine, packed, result);
  op.setOutput(result);
}

void matrixDiagPart(OpKernelContext &op) {
  Band band(op, 1);
  Tensor packed = padded(op, band.packedShape(op.input(0)), 2);
  for (std::int64_t k = band.low; k <= band.high; ++k) {
    StridedView diagonal = diagonalOf(op.input(0), k);
    op.machine.copy(band.placeOf(packed, k, diagonal), diagonal);
  }
  op.setOutput(packed);
}

} // namespace

void addDiagonalOps(OpLibrary &ops) {
  ops.add("MatrixBandPart", matrixBandPart);
  ops.add("MatrixDiag MatrixDiagV2 MatrixDiagV3", matrixDiag);
  ops.add("MatrixDiagPart MatrixDiagPartV2 MatrixDiagPartV3", matrixDiagPart);
  ops.add("MatrixSetDiag MatrixSetDiagV2 MatrixSetDiagV3", [](OpKernelContext &op) {
    Tensor result = op.machine.copyOf(op.input(0));
    Band(op, 2).unpack(op.machine, op.input(1), result);
    op.setOutput(result);
  });
  ops.add("Diag", [](OpKernelContext &op) {
    const Tensor &input = op.input(0);
    Tensor result = op.machine.filled(input.dtype(), input.shape() + input.shape(), 0);
    op.machine.copy(diagonalOf(asMatrix(result, input.rank())), input.reshaped({input.count()}));
    op.setOutput(result);
  });
  ops.add("DiagPart", [](OpKernelContext &op) {
    const Tensor &input = op.input(0);
    Shape half = input.shape().before(input.rank() / 2);
    requireShape(input, half + half, "its input");
    op.setOutput(op.machine.copyOf(diagonalOf(asMatrix(input, half.rank()))).reshaped(half));
  });
}

} // namespace tftidy::backend
