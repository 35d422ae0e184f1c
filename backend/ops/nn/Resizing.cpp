// Images are resized one axis at a time. The places and weights come from the host.
#include "backend/ops/Operands.h"

#include <cmath>

namespace tftidy::backend {
namespace {

using S = Scalar;

/// For each place along an axis of the resized image: a place of the source, and its share.
struct Term {
  std::vector<std::int64_t> places;
  std::vector<double> weights;
};

llvm::SmallVector<Term, 2> termsFor(const OpKernelContext &op, std::int64_t from, std::int64_t to) {
  require(from > 0 && to > 0 && to <= 1 << 24, "images of size {0} cannot be resized to {1}", from,
          to);
  bool alignsCorners = op.flag("align_corners");
  float shift = op.flag("half_pixel_centers") ? 0.5F : 0;
  float scale = alignsCorners && to > 1 ? static_cast<float>(from - 1) / (to - 1)
                                        : static_cast<float>(from) / to;
  bool isNearest = op.node.is(ops::ResizeNearestNeighbor, ops::ResizeNearestNeighborGrad);
  llvm::SmallVector<Term, 2> terms(isNearest ? 1 : 2);
  auto add = [&](Term &term, float place, float weight) {
    term.places.push_back(std::clamp<std::int64_t>(place, 0, from - 1));
    term.weights.push_back(weight);
  };
  for (std::int64_t index = 0; index < to; ++index) {
    float place = (index + shift) * scale;
    if (isNearest) {
      add(terms[0], alignsCorners ? std::round(place) : std::floor(place), 1);
      continue;
    }
    place -= shift;
    add(terms[0], std::floor(place), 1 - (place - std::floor(place)));
    add(terms[1], std::ceil(place), place - std::floor(place));
  }
  return terms;
}

/// A gradient goes the other way: from the resized image's size back to `size`.
Tensor resizeAxis(OpKernelContext &op, const Tensor &images, int axis, std::int64_t size,
                  bool isGradient) {
  DType dtype = op.outputType() == DType::F64 ? DType::F64 : DType::F32;
  std::int64_t resized = isGradient ? images.size(axis) : size;
  llvm::SmallVector<Term, 2> terms = termsFor(op, isGradient ? size : images.size(axis), resized);
  Shape along = Shape(4, 1).with(axis, resized);
  if (terms.size() == 1 && !isGradient) {
    Tensor result = op.allocate(images.dtype(), images.shape().with(axis, size));
    StridedView places = Tensor::ofInts(DType::I64, along, terms[0].places);
    op.machine.copy(result, StridedView(images).indexed(axis, size), &places);
    return result;
  }
  Tensor result = op.machine.filled(dtype, images.shape().with(axis, size), 0);
  for (const Term &term : terms) {
    Tensor weights = op.allocate(dtype, along);
    weights.setNumbers(term.weights);
    op.machine.mapIndexed(
        [](S x, S weight, S sum) { return sum + x.to(weight.dtype()) * weight; },
        Tensor::ofInts(DType::I64, along, term.places),
        {isGradient ? images : StridedView(images).indexed(axis, resized), weights},
        isGradient ? StridedView(result).indexed(axis, resized) : result);
  }
  return result;
}

void resize(OpKernelContext &op, const Shape &sizes, bool isGradient) {
  requireRank(op.input(0), 4, "the images");
  require(sizes.rank() == 2, "it needs a height and a width");
  Tensor wide = resizeAxis(op, op.input(0), 2, sizes[1], isGradient);
  op.setOutput(op.machine.cast(resizeAxis(op, wide, 1, sizes[0], isGradient), op.outputType()));
}

} // namespace

void addResizingOps(OpLibrary &ops) {
  ops.add("ResizeBilinear ResizeNearestNeighbor",
          [](OpKernelContext &op) { resize(op, op.intsInput(1), false); });
  ops.add("ResizeNearestNeighborGrad",
          [](OpKernelContext &op) { resize(op, op.intsInput(1), true); });
  ops.add("ResizeBilinearGrad", [](OpKernelContext &op) {
    resize(op, {op.input(1).size(1), op.input(1).size(2)}, true);
  });
}

} // namespace tftidy::backend
