// Pooling over cells of uneven sizes, which are drawn at random
// (kernels/fractional_pool_common.cc).

#include "backend/ops/Operands.h"
#include "backend/ops/math/Philox.h"

#include <cmath>
#include <numeric>

namespace tftidy::backend {
namespace {

using S = Scalar;
using Cuts = std::vector<std::int64_t>;

/// Where each of `cells` cells begins, and then `size`.
Cuts drawCuts(PhiloxStream random, std::int64_t size, std::int64_t cells, bool isPseudoRandom) {
  std::int64_t least = size / cells;
  Cuts cuts(cells + 1, least);
  cuts.front() = 0;
  if (isPseudoRandom && size % cells != 0) {
    double ratio = static_cast<double>(size) / cells;
    double shift = random.nextDouble() *
                   std::min(((least + 2) / ratio) - 1, ((size + 1 - least) / ratio) - (cells - 1));
    for (std::int64_t k = 1; k < cells; ++k)
      cuts[k] = static_cast<std::int64_t>(std::ceil(ratio * (k + shift))) - 1;
    cuts.back() = size;
    return cuts;
  }
  std::fill_n(cuts.begin() + 1, size % cells, least + 1);
  for (std::int64_t k = 1; k < cells; ++k)
    std::swap(cuts[k], cuts[k + (random.next() % (cells + 1 - k))]);
  std::partial_sum(cuts.begin(), cuts.end(), cuts.begin());
  return cuts;
}

/// The cells of a batch of images.
struct Grid {
  Shape outputShape() const {
    return {shape[0], std::ssize(cuts[0]) - 1, std::ssize(cuts[1]) - 1, shape[3]};
  }

  /// `visit` is given a way to cut a cell out of images, and one to take its point of the output.
  using Cutter = llvm::function_ref<StridedView(const StridedView &)>;
  void forEachCell(llvm::function_ref<void(Cutter ofInput, Cutter ofOutput)> visit) const {
    auto span = [&](const StridedView &images, int axis, std::size_t k) {
      const Cuts &own = cuts[axis - 1];
      requireIndex(own[k], shape[axis]);
      requireIndex(own[k + 1], shape[axis] + 1);
      return images.slice(axis, own[k], std::min(own[k + 1] + overlaps, shape[axis]) - own[k]);
    };
    for (std::size_t row = 0; row + 1 < cuts[0].size(); ++row)
      for (std::size_t column = 0; column + 1 < cuts[1].size(); ++column)
        visit(
            [&](const StridedView &images) { return span(span(images, 1, row), 2, column); },
            [&](const StridedView &pooled) { return pooled.slice(1, row, 1).slice(2, column, 1); });
  }

  Shape shape;
  bool overlaps;
  std::array<Cuts, 2> cuts = {};
};

void pool(OpKernelContext &op, bool averages) {
  const Tensor &input = op.input(0);
  requireRank(input, 4, "the images");
  std::vector<double> ratios = op.floatsAttribute("pooling_ratio");
  require(ratios.size() == 4 && ratios.front() == 1 && ratios.back() == 1,
          "it needs four ratios, with 1 for the batch and the channels");
  Grid grid{input.shape(), op.flag("overlapping")};
  bool isSeeded = op.intAttribute("seed") != 0 || op.intAttribute("seed2") != 0;
  require(!isSeeded || op.flag("deterministic"), "it has seeds, and is not deterministic");
  Philox random = isSeeded ? Philox::ofSeeds(op.intAttribute("seed"), op.intAttribute("seed2"))
                           : Philox::ofSeeds(op.seed(), 0);
  for (int axis : {1, 2}) {
    std::int64_t size = input.size(axis);
    require(ratios[axis] >= 1 && ratios[axis] <= size,
            "a ratio must be from 1 to the size of its axis, {0}", size);
    auto cells = static_cast<std::int64_t>(size / static_cast<float>(ratios[axis]));
    grid.cuts[axis - 1] = drawCuts(PhiloxStream(random), size, cells, op.flag("pseudo_random"));
    random = random.skipped(op.flag("pseudo_random") ? 1 : llvm::divideCeil(cells, 4));
    op.setOutput(axis, Tensor::ofInts(DType::I64, grid.cuts[axis - 1]));
  }
  Reducer reducer = averages ? Reducer::Sum : Reducer::Max;
  Tensor result =
      op.machine.filled(input.dtype(), grid.outputShape(), neutralOf(reducer, input.dtype()));
  grid.forEachCell([&](Grid::Cutter ofInput, Grid::Cutter ofOutput) {
    StridedView cell = ofInput(input);
    op.machine.accumulate(reducer, Formula::identity(), cell, ofOutput(result));
    if (averages)
      op.machine.map([](S size, S sum) { return sum / size; },
                     StridedView::number(input.dtype(), cell.sizes[1] * cell.sizes[2]),
                     ofOutput(result));
  });
  op.setOutput(result);
}

/// The last three inputs are the gradient and the cuts.
Grid givenGrid(const OpKernelContext &op, const Shape &shape) {
  require(shape.rank() == 4, "the images must have rank 4");
  int last = op.inputCount() - 1;
  Grid grid{shape, op.flag("overlapping"), {op.input(last - 1).ints(), op.input(last).ints()}};
  require(!grid.cuts[0].empty() && !grid.cuts[1].empty(), "there are no cells");
  requireShape(op.input(last - 2), grid.outputShape(), "the gradient");
  return grid;
}

void averageGradient(OpKernelContext &op) {
  Grid grid = givenGrid(op, op.intsInput(0));
  Tensor result = op.machine.filled(DType::F64, grid.shape, 0);
  grid.forEachCell([&](Grid::Cutter ofInput, Grid::Cutter ofOutput) {
    StridedView cell = ofInput(result);
    op.machine.accumulate(
        Reducer::Sum, [](S x, S size) { return x.to(size.dtype()) / size; },
        {ofOutput(op.input(1)), StridedView::number(DType::F64, cell.sizes[1] * cell.sizes[2])},
        cell);
  });
  op.setOutput(op.machine.cast(result, op.outputType()));
}

/// It goes to the first of the largest elements of each cell.
void maxGradient(OpKernelContext &op) {
  const Tensor &input = op.input(0);
  Grid grid = givenGrid(op, input.shape());
  requireShape(op.input(1), grid.outputShape(), "the pooled values");
  Tensor places = op.machine.filled(DType::I64, grid.outputShape(), input.count());
  grid.forEachCell([&](Grid::Cutter ofInput, Grid::Cutter ofOutput) {
    op.machine.accumulate(
        Reducer::Min, [](S x, S best, S place) { return select(x == best, place, 0x1p62); },
        {ofInput(input), ofOutput(op.input(1)), ofInput(StridedView::positions(input.shape()))},
        ofOutput(places));
  });
  Tensor result = op.machine.filled(op.outputType(), input.shape(), 0);
  scatterRows(op.machine, asMatrix(result, 4), checkedIndices(places, input.count()),
              asMatrix(op.input(2), 4), [](S x, S sum) { return sum + x; });
  op.setOutput(result);
}

} // namespace

void addFractionalPoolingOps(OpLibrary &ops) {
  ops.add("FractionalAvgPool", [](OpKernelContext &op) { pool(op, /*averages=*/true); });
  ops.add("FractionalMaxPool", [](OpKernelContext &op) { pool(op, /*averages=*/false); });
  ops.add("FractionalAvgPoolGrad", averageGradient);
  ops.add("FractionalMaxPoolGrad", maxGradient);
}

} // namespace tftidy::backend
