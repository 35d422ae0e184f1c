// Ops that make a tensor from a few numbers, or from the places of its elements.
#include "backend/ops/Operands.h"
#include "backend/ops/host/Variants.h"

#include <cmath>

namespace tftidy::backend {
namespace {

void range(OpKernelContext &op) {
  double start = op.input(0).onlyNumber();
  double limit = op.input(1).onlyNumber();
  double step = op.input(2).onlyNumber();
  require(step > 0 ? start <= limit : step < 0 && start >= limit,
          "its step never reaches its limit");
  DType dtype = op.outputType();
  double span = (limit - start) / step;
  if (isInteger(dtype))
    span = (static_cast<long double>(op.intInput(1)) - op.intInput(0)) / op.intInput(2);
  else if (dtype == DType::F32)
    span = static_cast<float>(limit - start) / static_cast<float>(step);
  require(span < 0x1p56, "it has too many elements");
  Shape shape = {static_cast<std::int64_t>(std::ceil(span))};
  op.machine.map(
      [](Scalar k, Scalar first, Scalar gap) { return first + k.to(gap.dtype()) * gap; },
      {StridedView::positions(shape), op.input(0).reshaped({}), op.input(2).reshaped({})},
      {op.allocateOutput(0, shape)});
}

void linSpace(OpKernelContext &op) {
  std::int64_t size = op.intInput(2);
  require(size > 0, "it must have at least one element");
  op.machine.map(
      [](Scalar k, Scalar start, Scalar stop, Scalar last) {
        Scalar gap = (stop - start) / max(last, 1).to(start.dtype());
        return select((k == last) & (k > 0), stop, start + k.to(start.dtype()) * gap);
      },
      {StridedView::positions({size}), op.input(0).reshaped({}), op.input(1).reshaped({}),
       StridedView::bits(DType::I64, size - 1)},
      {op.allocateOutput(0, {size})});
}

void oneHot(OpKernelContext &op) {
  StridedView indices = op.input(0);
  int axis = normalizeAxis(op.intAttribute("axis"), indices.rank() + 1);
  indices = indices.withAxis(axis, op.intInput(1));
  op.machine.map([](Scalar index, Scalar k, Scalar on,
                    Scalar off) { return select(index.to(DType::I64) == k, on, off); },
                 {indices, StridedView::coordinates(indices.sizes, axis), op.input(2).reshaped({}),
                  op.input(3).reshaped({})},
                 {op.allocateOutput(0, indices.sizes)});
}

void matrixBandPart(OpKernelContext &op) {
  const Tensor &input = op.input(0);
  require(input.rank() >= 2, "{0} holds no matrices", input);
  auto limit = [&](int index) {
    return StridedView::bits(DType::I64, op.intInput(index) < 0 ? INT64_MAX : op.intInput(index));
  };
  op.setOutput(op.machine.compute(
      input.dtype(),
      [](Scalar x, Scalar row, Scalar column, Scalar below, Scalar above) {
        return select((row - column <= below) & (column - row <= above), x, 0);
      },
      {input, StridedView::coordinates(input.shape(), input.rank() - 2),
       StridedView::coordinates(input.shape(), input.rank() - 1), limit(1), limit(2)}));
}

/// The main diagonals of a batch of matrices.
StridedView diagonalsOf(const Tensor &matrices) {
  require(matrices.rank() >= 2, "{0} holds no matrices", matrices);
  StridedView view = matrices;
  std::int64_t columns = view.sizes.pop_back_val();
  view.strides.pop_back();
  view.sizes.back() = std::min(view.sizes.back(), columns);
  ++view.strides.back();
  return view;
}

void requireMainDiagonal(const OpKernelContext &op, int index) {
  if (op.inputCount() > index && llvm::any_of(op.intsInput(index), [](auto k) { return k != 0; }))
    unsupported("only the main diagonal can be named");
}

void matrixDiag(OpKernelContext &op) {
  requireMainDiagonal(op, 1);
  const Tensor &input = op.input(0);
  std::int64_t rows = op.inputCount() > 2 ? op.intInput(2) : -1;
  std::int64_t columns = op.inputCount() > 2 ? op.intInput(3) : -1;
  Shape shape = input.shape() + Shape{columns < 0 ? input.size(-1) : columns};
  Tensor result = op.machine.filled(
      input.dtype(), shape.with(input.rank() - 1, rows < 0 ? input.size(-1) : rows), 0);
  if (op.inputCount() > 2)
    op.machine.copy(result, op.input(4).reshaped({}));
  requireShape(input, diagonalsOf(result).sizes, "the diagonal");
  op.machine.copy(diagonalsOf(result), input);
  op.setOutput(result);
}

} // namespace

void addFillOps(OpLibrary &ops) {
  ops.add("Fill", [](OpKernelContext &op) {
    op.machine.copy(op.allocateOutput(0, op.intsInput(0)), op.input(1).reshaped({}));
  });
  ops.add("Empty", [](OpKernelContext &op) {
    op.setOutput(op.machine.filled(op.outputType(), op.intsInput(0), 0));
  });
  ops.add("ZerosLike", [](OpKernelContext &op) {
    const Tensor &input = op.input(0);
    op.setOutput(input.dtype() == DType::Variant
                     ? zerosLikeVariant(op, input)
                     : op.machine.filled(input.dtype(), input.shape(), 0));
  });
  ops.add("OnesLike", [](OpKernelContext &op) {
    op.setOutput(op.machine.filled(op.outputType(), op.input(0).shape(), 1));
  });
  ops.add("Range", range);
  ops.add("LinSpace", linSpace);
  ops.add("OneHot", oneHot);

  ops.add("MatrixBandPart", matrixBandPart);
  ops.add("MatrixDiag MatrixDiagV2 MatrixDiagV3", matrixDiag);
  ops.add("MatrixDiagPart MatrixDiagPartV2 MatrixDiagPartV3", [](OpKernelContext &op) {
    requireMainDiagonal(op, 1);
    op.setOutput(op.machine.copyOf(diagonalsOf(op.input(0))));
  });
  ops.add("MatrixSetDiag MatrixSetDiagV2 MatrixSetDiagV3", [](OpKernelContext &op) {
    requireMainDiagonal(op, 2);
    Tensor result = op.machine.copyOf(op.input(0));
    requireShape(op.input(1), diagonalsOf(result).sizes, "the diagonal");
    op.machine.copy(diagonalsOf(result), op.input(1));
    op.setOutput(result);
  });
  ops.add("Diag", [](OpKernelContext &op) {
    const Tensor &input = op.input(0);
    Tensor result = op.machine.filled(input.dtype(), input.shape() + input.shape(), 0);
    op.machine.copy(diagonalsOf(asMatrix(result, input.rank())), input.reshaped({input.count()}));
    op.setOutput(result);
  });
  ops.add("DiagPart", [](OpKernelContext &op) {
    const Tensor &input = op.input(0);
    Shape half = input.shape().before(input.rank() / 2);
    requireShape(input, half + half, "its input");
    op.setOutput(op.machine.copyOf(diagonalsOf(asMatrix(input, half.rank()))).reshaped(half));
  });
}

} // namespace tftidy::backend
