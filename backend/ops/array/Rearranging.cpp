// Ops that reorder, repeat or pad the elements of one tensor.
#include "backend/ops/Operands.h"

namespace tftidy::backend {
namespace {

/// The input itself if `view` is just that, and else a copy.
void setView(OpKernelContext &op, const StridedView &view, const Shape &shape) {
  StridedView dense = StridedView::positions(view.sizes);
  bool isSame = view.sizes.count() == op.input(0).count();
  for (int axis = 0; axis < view.rank(); ++axis)
    isSame &= view.sizes[axis] == 1 || view.strides[axis] == dense.strides[axis];
  op.setOutput((isSame ? op.input(0) : op.machine.copyOf(view)).reshaped(shape));
}

void transpose(OpKernelContext &op) {
  Shape order = op.intsInput(1);
  for (std::int64_t &axis : order)
    axis = normalizeAxis(axis, op.input(0).rank());
  StridedView view = StridedView(op.input(0)).transposed(order);
  if (op.node.is(ops::ConjugateTranspose) && isComplex(view.dtype))
    return op.setOutput(op.machine.compute(view.dtype, [](Scalar z) { return conj(z); }, view));
  setView(op, view, view.sizes);
}

void tile(OpKernelContext &op) {
  StridedView view = op.input(0);
  Shape shape = view.sizes;
  requireShape(op.input(1), {shape.rank()}, "the multiples");
  for (auto [axis, times] : llvm::enumerate(op.intsInput(1))) {
    view = view.withAxis(2 * axis, times);
    shape[axis] = Shape{shape[axis], times}.count();
  }
  setView(op, view, shape);
}

void reverse(OpKernelContext &op, const Shape &axes) {
  StridedView view = op.input(0);
  for (std::int64_t axis : axes)
    view = view.reversed(normalizeAxis(axis, view.rank()));
  op.setOutput(op.machine.copyOf(view));
}

void roll(OpKernelContext &op) {
  Tensor rolled = op.machine.copyOf(op.input(0));
  Shape shifts = op.intsInput(1);
  Shape axes = op.intsInput(2);
  require(shifts.size() == axes.size(), "it needs a shift for each axis");
  for (auto [shift, axis] : llvm::zip(shifts, axes)) {
    std::int64_t size = rolled.size(axis);
    std::int64_t by = size == 0 ? 0 : llvm::mod(shift, size);
    StridedView before = std::exchange(rolled, op.allocate(rolled.dtype(), rolled.shape()));
    op.machine.copy(StridedView(rolled).slice(axis, by, size - by),
                    before.slice(axis, 0, size - by));
    op.machine.copy(StridedView(rolled).slice(axis, 0, by), before.slice(axis, size - by, by));
  }
  op.setOutput(rolled);
}

/// The amounts before and after each of some axes, from `firstAxis` on.
struct Margins {
  Margins(const Tensor &amounts, int axes, int firstAxis = 0) : firstAxis(firstAxis) {
    requireShape(amounts, {axes, 2}, "the paddings");
    for (auto [index, amount] : llvm::enumerate(amounts.ints())) {
      require(amount >= 0 && amount <= INT32_MAX, "a padding cannot be {0}", amount);
      (index % 2 == 0 ? before : after).push_back(amount);
    }
  }

  Shape around(Shape shape) const {
    for (int k = 0; k < before.rank(); ++k)
      shape[firstAxis + k] += before[k] + after[k];
    return shape;
  }

  StridedView inside(StridedView view) const {
    for (int k = 0; k < before.rank(); ++k)
      view = view.slice(firstAxis + k, before[k], view.sizes[firstAxis + k] - before[k] - after[k]);
    return view;
  }

  int firstAxis;
  Shape before;
  Shape after;
};

Tensor padded(OpKernelContext &op, const Tensor &input, const Margins &margins,
              const Tensor &filler = {}) {
  Shape shape = margins.around(input.shape());
  if (shape == input.shape())
    return input;
  Tensor result = op.machine.filled(input.dtype(), shape, 0);
  if (filler)
    op.machine.copy(result, filler.reshaped({}));
  op.machine.copy(margins.inside(result), input);
  return result;
}

/// Calls `visit` with each margin of `axis`, and with the elements that it mirrors.
void forEachMirror(
    const OpKernelContext &op, const Margins &margins, const StridedView &whole, int axis,
    llvm::function_ref<void(const StridedView &margin, const StridedView &image)> visit) {
  std::int64_t before = margins.before[axis];
  std::int64_t after = margins.after[axis];
  std::int64_t gap = op.stringAttribute("mode") == "REFLECT" ? 1 : 0;
  std::int64_t size = whole.sizes[axis] - before - after;
  StridedView middle = whole.slice(axis, before, size);
  visit(whole.slice(axis, 0, before), middle.slice(axis, gap + before - 1, before, -1));
  visit(whole.slice(axis, before + size, after), middle.slice(axis, size - 1 - gap, after, -1));
}

void mirrorPad(OpKernelContext &op) {
  Margins margins(op.input(1), op.input(0).rank());
  Tensor result = padded(op, op.input(0), margins);
  for (int axis = 0; axis < result.rank(); ++axis)
    forEachMirror(op, margins, result, axis,
                  [&](const StridedView &margin, const StridedView &image) {
                    op.machine.copy(margin, image);
                  });
  op.setOutput(result);
}

void mirrorPadGrad(OpKernelContext &op) {
  Tensor folded = op.machine.copyOf(op.input(0));
  Margins margins(op.input(1), folded.rank());
  for (int axis = 0; axis < folded.rank(); ++axis)
    forEachMirror(op, margins, folded, axis,
                  [&](const StridedView &margin, const StridedView &image) {
                    op.machine.accumulate(Reducer::Sum, Formula::identity(), margin, image);
                  });
  op.setOutput(op.machine.copyOf(margins.inside(folded)));
}

Shape blocksOf(const OpKernelContext &op, int index) {
  Shape blocks =
      op.has("block_size") ? Shape(2, op.intAttribute("block_size")) : op.intsInput(index);
  require(blocks.count() > 0 && blocks.rank() < op.input(0).rank(), "its blocks do not suit {0}",
          op.input(0));
  return blocks;
}

/// [batch, space..., rest...] as [block..., batch, space / block..., rest...].
StridedView blocksFirst(StridedView view, const Shape &blocks) {
  Shape order;
  Shape others = {0};
  for (auto [k, block] : llvm::enumerate(blocks)) {
    int axis = 1 + (2 * k);
    view = view.split(axis, {view.sizes[axis] / block, block});
    others.push_back(axis);
    order.push_back(axis + 1);
  }
  order.append(others);
  llvm::append_range(order, llvm::seq<std::int64_t>(order.size(), view.rank()));
  return view.transposed(order);
}

void spaceToBatch(OpKernelContext &op) {
  Shape blocks = blocksOf(op, 1);
  Margins margins(op.input(op.inputCount() - 1), blocks.rank(), 1);
  StridedView view = blocksFirst(padded(op, op.input(0), margins), blocks);
  int merged = blocks.rank() + 1;
  op.setOutput(op.machine.copyOf(view).reshaped(Shape{view.sizes.before(merged).count()} +
                                                view.sizes.from(merged)));
}

void batchToSpace(OpKernelContext &op) {
  Shape blocks = blocksOf(op, 1);
  Shape shape = op.input(0).shape();
  shape[0] /= blocks.count();
  for (auto [k, block] : llvm::enumerate(blocks))
    shape[k + 1] = Shape{shape[k + 1], block}.count();
  Tensor whole = op.allocate(op.outputType(), shape);
  StridedView view = blocksFirst(whole, blocks);
  op.machine.copy(view, op.input(0).reshaped(view.sizes));
  op.setOutput(
      op.machine.copyOf(Margins(op.input(op.inputCount() - 1), blocks.rank(), 1).inside(whole)));
}

void moveBlocks(OpKernelContext &op, bool toDepth) {
  const Tensor &input = op.input(0);
  requireRank(input, 4, "its input");
  if (op.stringAttribute("data_format") != "NHWC")
    unsupported("its format must be NHWC");
  std::int64_t block = blocksOf(op, 0).front();
  const Shape &in = input.shape();
  Tensor result = op.allocateOutput(
      0, toDepth ? Shape{in[0], in[1] / block, in[2] / block, in[3] * block * block}
                 : Shape{in[0], in[1] * block, in[2] * block, in[3] / (block * block)});
  StridedView wide =
      blocksFirst(toDepth ? input : result, {block, block}).transposed({2, 3, 4, 0, 1, 5});
  StridedView deep = (toDepth ? result : input).reshaped(wide.sizes);
  op.machine.copy(toDepth ? deep : wide, toDepth ? wide : deep);
}

} // namespace

void addRearrangingOps(OpLibrary &ops) {
  ops.add("Transpose ConjugateTranspose", transpose);
  ops.add("Tile", tile);
  ops.add("BroadcastTo", [](OpKernelContext &op) {
    Shape shape = op.intsInput(1);
    setView(op, StridedView(op.input(0)).broadcastTo(shape), shape);
  });
  ops.add("ReverseV2", [](OpKernelContext &op) { reverse(op, op.intsInput(1)); });
  ops.add("Reverse", [](OpKernelContext &op) {
    Shape axes;
    for (auto [axis, isReversed] : llvm::enumerate(op.intsInput(1)))
      if (isReversed)
        axes.push_back(axis);
    reverse(op, axes);
  });
  ops.add("Roll", roll);
  ops.add("Pad PadV2", [](OpKernelContext &op) {
    op.setOutput(padded(op, op.input(0), {op.input(1), op.input(0).rank()},
                        op.inputCount() > 2 ? op.input(2) : Tensor()));
  });
  ops.add("MirrorPad", mirrorPad);
  ops.add("MirrorPadGrad", mirrorPadGrad);
  ops.add("SpaceToBatch SpaceToBatchND", spaceToBatch);
  ops.add("BatchToSpace BatchToSpaceND", batchToSpace);
  ops.add("SpaceToDepth", [](OpKernelContext &op) { moveBlocks(op, true); });
  ops.add("DepthToSpace", [](OpKernelContext &op) { moveBlocks(op, false); });
}

} // namespace tftidy::backend
