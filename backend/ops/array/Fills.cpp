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
  indices = indices.withAxis(axis, scalarInput(op, 1).onlyInt());
  if (op.outputType() == DType::String) {
    Tensor isOn = op.machine.compute(
        DType::Bool, [](Scalar index, Scalar k) { return index.to(DType::I64) == k; },
        {indices, StridedView::coordinates(indices.sizes, axis)});
    Tensor result = op.allocateOutput(0, indices.sizes);
    for (auto [text, on] : llvm::zip(result.strings(), isOn.ints()))
      text = op.input(on ? 2 : 3).onlyString();
    return;
  }
  op.machine.map([](Scalar index, Scalar k, Scalar on,
                    Scalar off) { return select(index.to(DType::I64) == k, on, off); },
                 {indices, StridedView::coordinates(indices.sizes, axis), op.input(2).reshaped({}),
                  op.input(3).reshaped({})},
                 {op.allocateOutput(0, indices.sizes)});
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
}

} // namespace tftidy::backend
