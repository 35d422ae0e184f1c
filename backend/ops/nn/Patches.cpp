// Ops that look at each window of an image, and neither convolve nor pool it.

#include "backend/ops/nn/Windows.h"

namespace tftidy::backend {
namespace {

using S = Scalar;

void extractPatches(OpKernelContext &op) {
  const Tensor &images = op.input(0);
  ImageFormat format(op, op.node.is(ops::ExtractVolumePatches) ? 5 : 4);
  Shape sizes = format.channelsLast(op.intsAttribute("ksizes"));
  require(sizes.front() == 1 && sizes.back() == 1, "its patches span the batch or the channels");
  Windows windows(op, format, format.channelsLast(images.shape()), sizes.from(1),
                  op.intsAttribute("strides"));
  Shape patch = {windows.tapCount(), images.size(-1)};
  Tensor result = op.machine.filled(images.dtype(), windows.outputShape(patch.count()), 0);
  windows.forEachTap([&](const Tap &tap) {
    op.machine.copy(tap.ofOutput(StridedView(result).split(-1, patch).select(-2, tap.number)),
                    tap.ofInput(images));
  });
  op.setOutput(result);
}

/// Each output is the largest sum of a pixel and a weight in its window.
struct Dilation {
  explicit Dilation(OpKernelContext &op)
      : op(op), images(op.input(0)), filter(checkedFilter(op)),
        windows(op, ImageFormat(op, 4), images.shape(), filter.shape(),
                op.intsAttribute("strides")),
        largest(op.machine.filled(computeTypeOf(images.dtype()),
                                  windows.outputShape(images.size(3)),
                                  neutralOf(Reducer::Max, images.dtype()))) {
    windows.forEachTap([&](const Tap &tap) {
      op.machine.accumulate(
          Reducer::Max, [](S x, S weight) { return x + weight; },
          {tap.ofInput(images), ofFilter(tap, filter)}, tap.ofOutput(largest));
    });
  }

  static const Tensor &checkedFilter(const OpKernelContext &op) {
    requireRank(op.input(0), 4, "the images");
    requireShape(op.input(1), {-1, -1, op.input(0).size(3)}, "the filter");
    return op.input(1);
  }

  Tensor ofFilter(const Tap &tap, const Tensor &weights) const {
    return weights.reshaped({windows.tapCount(), weights.size(2)}).row(tap.number);
  }

  /// It goes to the first of the largest sums.
  void setGradient(bool isOfFilter) const {
    requireShape(op.input(2), largest.shape(), "the gradient");
    Tensor result = op.machine.filled(largest.dtype(), (isOfFilter ? filter : images).shape(), 0);
    Tensor unclaimed = op.machine.copyOf(op.input(2));
    windows.forEachTap([&](const Tap &tap) {
      Tensor claimed = op.allocate(largest.dtype(), tap.ofOutput(largest).sizes);
      op.machine.map(
          [](S x, S weight, S best, S left) {
            return std::array{select(x + weight == best, 0, left),
                              select(x + weight == best, left, 0)};
          },
          {tap.ofInput(images), ofFilter(tap, filter), tap.ofOutput(largest)},
          {tap.ofOutput(unclaimed), claimed});
      op.machine.accumulate(Reducer::Sum, Formula::identity(), {claimed},
                            isOfFilter ? ofFilter(tap, result) : tap.ofInput(result));
    });
    op.setOutput(op.machine.cast(result, op.outputType()));
  }

  OpKernelContext &op;
  Tensor images;
  Tensor filter;
  Windows windows;
  Tensor largest;
};

} // namespace

void addPatchOps(OpLibrary &ops) {
  ops.add("ExtractImagePatches ExtractVolumePatches", extractPatches);
  ops.add("Dilation2D", [](OpKernelContext &op) {
    op.setOutput(op.machine.cast(Dilation(op).largest, op.outputType()));
  });
  ops.add("Dilation2DBackpropInput", [](OpKernelContext &op) { Dilation(op).setGradient(false); });
  ops.add("Dilation2DBackpropFilter", [](OpKernelContext &op) { Dilation(op).setGradient(true); });
}

} // namespace tftidy::backend
