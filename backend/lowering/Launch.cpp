#include "backend/lowering/Launch.h"

#include <cstdlib>

namespace tftidy::backend {

using Addressing = KernelSpec::Addressing;
using Stride = KernelSpec::Stride;

llvm::SmallString<64> KernelSpec::key() const {
  llvm::SmallString<64> text;
  auto add = [&](auto small) { text.push_back(static_cast<char>(small)); };
  text.append({reinterpret_cast<const char *>(&formula.evaluate), sizeof(formula.evaluate)});
  add(reducer);
  add(inputCount);
  add(hasIndices);
  add(rank());
  llvm::for_each(isSequential, add);
  for (const Operand &operand : operands) {
    add(operand.dtype);
    add(operand.addressing);
    add(operand.isImaginary);
    llvm::for_each(operand.strides, add);
  }
  return text;
}

Launch::Launch(Formula formula, Reducer reducer, llvm::ArrayRef<StridedView> inputs,
               llvm::ArrayRef<StridedView> outputs, const StridedView *indices)
    : formula(formula), reducer(reducer), operands(inputs), inputCount(inputs.size()),
      hasIndices(indices) {
  if (indices)
    operands.push_back(*indices);
  operands.append(outputs.begin(), outputs.end());
  sizes = operands.back().sizes;
  for (const StridedView &operand : operands)
    if (operand.sizes != sizes)
      sizes = broadcastShapes(operand.sizes, sizes);
  for (StridedView &operand : operands)
    if (operand.sizes != sizes)
      operand = operand.broadcastTo(sizes);
  simplifyLoops();
}

void Launch::simplifyLoops() {
  // The loop with the shortest strides goes innermost.
  llvm::SmallVector<std::pair<std::int64_t, int>, 6> order;
  for (int axis = 0; axis < sizes.rank(); ++axis) {
    std::int64_t distance = 0;
    for (const StridedView &operand : operands)
      if (operand.source == StridedView::Source::Memory)
        distance +=
            std::abs(operand.strides[axis]) + (hasIndices && operands[inputCount].strides[axis] != 0
                                                   ? operand.indexStride.value_or(0)
                                                   : 0);
    if (sizes[axis] != 1)
      order.emplace_back(-distance, axis);
  }
  llvm::sort(order);

  Shape merged;
  llvm::SmallVector<int, 6> kept;
  for (int axis : llvm::make_second_range(order)) {
    auto continues = [&](const StridedView &operand) {
      return operand.strides[kept.back()] == operand.strides[axis] * sizes[axis];
    };
    if (!kept.empty() && llvm::all_of(operands, continues)) {
      merged.back() *= sizes[axis];
      kept.back() = axis;
    } else {
      merged.push_back(sizes[axis]);
      kept.push_back(axis);
    }
  }

  // A single point takes the kernel of a plain vector.
  sizes = kept.empty() ? Shape{1} : merged;
  for (StridedView &operand : operands) {
    Shape strides;
    for (int axis : kept)
      strides.push_back(operand.strides[axis]);
    if (kept.empty())
      strides.push_back(operand.source == StridedView::Source::Immediate ? 0 : 1);
    operand.strides = std::move(strides);
    operand.sizes = sizes;
  }
}

void Launch::splitComplexOperands() {
  for (unsigned index = 0; index < operands.size(); ++index) {
    if (!isComplex(operands[index].dtype))
      continue;
    StridedView whole = operands[index];
    operands[index] = whole.part(0);
    operands.insert(operands.begin() + index + 1, whole.part(1));
    imaginaryOperands.push_back(index + 1);
    inputCount += index < inputCount;
  }
}

bool Launch::isSequential(int loop) const {
  return llvm::any_of(llvm::drop_begin(operands, firstOutput()),
                      [&](const StridedView &output) { return output.strides[loop] == 0; });
}

static Addressing addressingOf(const StridedView &view) {
  if (view.source != StridedView::Source::Memory)
    return view.source == StridedView::Source::Position ? Addressing::Position
                                                        : Addressing::Immediate;
  if (view.indexStride)
    return Addressing::Indexed;
  // MLIR lowers a load on the promise that no part of its address is negative.
  bool goesBack = llvm::any_of(view.strides, [](std::int64_t stride) { return stride < 0; });
  return goesBack ? Addressing::Computed : Addressing::Strided;
}

KernelSpec Launch::spec() const {
  KernelSpec spec{
      .formula = formula, .reducer = reducer, .inputCount = inputCount, .hasIndices = hasIndices};
  for (int loop = 0; loop < sizes.rank(); ++loop)
    spec.isSequential.push_back(isSequential(loop));
  for (const StridedView &view : operands) {
    if (!isReal(view.dtype))
      unsupported("there is no arithmetic on {0}", view.dtype);
    KernelSpec::Operand &operand = spec.operands.emplace_back();
    operand.dtype = view.dtype;
    operand.isImaginary = llvm::is_contained(imaginaryOperands, spec.operands.size() - 1);
    operand.addressing = addressingOf(view);
    for (std::int64_t stride : view.strides)
      operand.strides.push_back(stride == 0 ? Stride::Zero : Stride::Any);
    if (view.strides.back() == 1)
      operand.strides.back() = Stride::One;
  }
  return spec;
}

Launch::Arguments Launch::arguments(const KernelSpec &spec, DeviceMemory *memory, Part part) const {
  Arguments words(sizes.begin(), sizes.end());
  words[part.loop] = part.size;
  for (auto [index, view, operand] : llvm::enumerate(operands, spec.operands)) {
    std::int64_t offset = view.offset + (part.first * view.strides[part.loop]);
    bool isStrided = operand.addressing == Addressing::Strided;
    if (view.buffer)
      words.push_back(
          view.buffer->addressIn(memory, index < firstOutput() ? Intent::Read : Intent::Write) +
          (isStrided ? offset * widthOf(view.dtype) : 0));
    if (!isStrided)
      words.push_back(offset);
    for (auto [stride, kind] : llvm::zip(view.strides, operand.strides))
      if (kind == Stride::Any)
        words.push_back(stride);
    if (view.indexStride)
      words.push_back(*view.indexStride);
  }
  return words;
}

} // namespace tftidy::backend
