// Ops with a parameter or a statistic for each channel.
#include "backend/ops/nn/Windows.h"

namespace tftidy::backend {
namespace {

using S = Scalar;

constexpr auto normalise = [](S x, S mean, S factor, S offset) {
  return (x - mean) * factor + offset;
};

/// The images of one op, seen with their channels last.
struct Channels {
  Channels(OpKernelContext &op, const Tensor &images)
      : op(op), format(op, images.rank()), shape(images.shape()),
        count(format.channelsLast(shape).back()), dtype(computeTypeOf(images.dtype())),
        pointCount(StridedView::number(dtype, count == 0 ? 0 : images.count() / count)) {}

  StridedView imagesAt(int index) const {
    requireShape(op.input(index), shape, "each image operand");
    return format.channelsLast(op.input(index));
  }
  StridedView newImages() const { return format.channelsLast(op.allocateOutput(0, shape)); }

  const Tensor &vectorAt(int index) const {
    requireShape(op.input(index), {count}, "a value for each channel");
    return op.input(index);
  }

  Tensor sum(Formula term, llvm::ArrayRef<StridedView> inputs) const {
    return op.machine.reduce(dtype, {count}, Reducer::Sum, term, inputs);
  }
  Tensor compute(Formula formula, llvm::ArrayRef<StridedView> inputs) const {
    return op.machine.compute(dtype, formula, inputs);
  }
  Tensor average(Formula term, llvm::ArrayRef<StridedView> inputs) const {
    return compute([](S total, S points) { return total / points; },
                   {sum(term, inputs), pointCount});
  }
  /// `scale / sqrt(variance + epsilon)`.
  Tensor factor(const StridedView &scale, const Tensor &variance,
                const char *epsilonKey = "epsilon") const {
    return compute([](S scale, S variance, S epsilon) { return scale / sqrt(variance + epsilon); },
                   {scale, variance, StridedView::number(dtype, op.floatAttribute(epsilonKey))});
  }

  OpKernelContext &op;
  ImageFormat format;
  Shape shape;
  std::int64_t count;
  DType dtype;
  StridedView pointCount;
};

void biasAdd(OpKernelContext &op) {
  Channels channels(op, op.input(0));
  op.machine.map([](S x, S bias) { return x + bias; }, {channels.imagesAt(0), channels.vectorAt(1)},
                 channels.newImages());
}

void biasAddGrad(OpKernelContext &op) {
  Channels channels(op, op.input(0));
  op.setOutput(
      op.machine.cast(channels.sum(Formula::identity(), channels.imagesAt(0)), op.outputType()));
}

void batchNorm(OpKernelContext &op) {
  Channels channels(op, op.input(0));
  StridedView x = channels.imagesAt(0);
  bool isTraining = op.flag("is_training");
  Tensor mean = isTraining ? channels.average(Formula::identity(), x)
                           : op.machine.copyOf(channels.vectorAt(3));
  Tensor variance =
      isTraining ? channels.average([](S x, S mean) { return (x - mean) * (x - mean); }, {x, mean})
                 : op.machine.copyOf(channels.vectorAt(4));
  op.machine.map(normalise,
                 {x, mean, channels.factor(channels.vectorAt(1), variance), channels.vectorAt(2)},
                 channels.newImages());

  Tensor running[] = {mean, variance};
  if (isTraining)
    running[1] = channels.compute([](S variance, S n) { return variance * (n / max(n - 1, 1)); },
                                  {variance, channels.pointCount});
  double weight = op.floatAttribute("exponential_avg_factor");
  for (int k : {0, 1}) {
    if (isTraining && weight != 1)
      running[k] = channels.compute(
          [](S old, S fresh, S weight) { return (1 - weight) * old + weight * fresh; },
          {channels.vectorAt(3 + k), running[k], StridedView::number(channels.dtype, weight)});
    op.setOutput(1 + k, running[k]);
  }
  op.setOutput(3, mean);
  op.setOutput(4, variance);
  if (op.outputCount() > 5)
    op.setOutput(5, op.machine.filled(channels.dtype, {}, 0));
}

void batchNormGrad(OpKernelContext &op) {
  Channels channels(op, op.input(0));
  StridedView grad = channels.imagesAt(0);
  StridedView x = channels.imagesAt(1);
  const Tensor &mean = channels.vectorAt(3);
  Tensor inverse = channels.factor(StridedView::number(channels.dtype, 1), channels.vectorAt(4));
  Tensor offsetGrad = channels.sum(Formula::identity(), grad);
  Tensor scaleGrad =
      channels.sum([](S grad, S x, S mean, S inverse) { return grad * (x - mean) * inverse; },
                   {grad, x, mean, inverse});
  Tensor factor = channels.factor(channels.vectorAt(2), channels.vectorAt(4));
  if (op.flag("is_training"))
    op.machine.map(
        [](S grad, S x, S mean, S inverse, S factor, S scaleGrad, S offsetGrad, S n) {
          return factor * (grad - (offsetGrad + (x - mean) * inverse * scaleGrad) * (1 / n));
        },
        {grad, x, mean, inverse, factor, scaleGrad, offsetGrad, channels.pointCount},
        channels.newImages());
  else
    op.machine.map([](S grad, S factor) { return grad * factor; }, {grad, factor},
                   channels.newImages());
  op.setOutput(1, scaleGrad);
  op.setOutput(2, offsetGrad);
  op.allocateOutput(3, {0});
  op.allocateOutput(4, {0});
}

void globalNormalization(OpKernelContext &op) {
  Channels channels(op, op.input(0));
  StridedView scale = op.flag("scale_after_normalization") ? StridedView(channels.vectorAt(4))
                                                           : StridedView::number(channels.dtype, 1);
  op.machine.map(normalise,
                 {channels.imagesAt(0), channels.vectorAt(1),
                  channels.factor(scale, channels.vectorAt(2), "variance_epsilon"),
                  channels.vectorAt(3)},
                 channels.newImages());
}

void globalNormalizationGrad(OpKernelContext &op) {
  Channels channels(op, op.input(0));
  StridedView one = StridedView::number(channels.dtype, 1);
  bool scales = op.flag("scale_after_normalization");
  StridedView grad = channels.imagesAt(4);
  Tensor inverse = channels.factor(one, channels.vectorAt(2), "variance_epsilon");
  Tensor factor = channels.factor(scales ? StridedView(channels.vectorAt(3)) : one,
                                  channels.vectorAt(2), "variance_epsilon");
  Tensor total = channels.sum(Formula::identity(), grad);
  Tensor moment = channels.sum([](S grad, S x, S mean) { return grad * (x - mean); },
                               {grad, channels.imagesAt(0), channels.vectorAt(1)});
  op.machine.map([](S grad, S factor) { return grad * factor; }, {grad, factor},
                 channels.newImages());
  auto vector = [&](int index) { return op.allocateOutput(index, {channels.count}); };
  op.machine.map(
      [](S total, S moment, S inverse, S factor, S scales) {
        return std::array{-total * factor, -0.5 * moment * factor * inverse * inverse, total,
                          select(scales, moment * inverse, 0)};
      },
      {total, moment, inverse, factor, StridedView::number(DType::Bool, scales)},
      {vector(1), vector(2), vector(3), vector(4)});
}

/// For each channel, the sum of `term` over those within `depth_radius` of it.
Tensor sumOverNeighbours(OpKernelContext &op, Formula term, const Tensor &images) {
  std::int64_t channels = images.size(-1);
  std::int64_t radius = std::clamp<std::int64_t>(op.intAttribute("depth_radius"), 0, channels);
  Tensor sums = op.machine.filled(computeTypeOf(images.dtype()), images.shape(), 0);
  for (std::int64_t shift = -radius; shift <= radius; ++shift) {
    std::int64_t size = channels - std::abs(shift);
    op.machine.accumulate(Reducer::Sum, term,
                          StridedView(images).slice(-1, std::max<std::int64_t>(shift, 0), size),
                          StridedView(sums).slice(-1, std::max<std::int64_t>(-shift, 0), size));
  }
  return sums;
}

StridedView numberOf(const OpKernelContext &op, const char *key) {
  return StridedView::number(computeTypeOf(op.outputType()), op.floatAttribute(key));
}

Tensor responseNorms(OpKernelContext &op, const Tensor &images) {
  Tensor squares = sumOverNeighbours(op, [](S x) { return x * x; }, images);
  return op.machine.compute(squares.dtype(),
                            [](S sum, S bias, S alpha) { return bias + alpha * sum; },
                            {squares, numberOf(op, "bias"), numberOf(op, "alpha")});
}

void localResponse(OpKernelContext &op) {
  op.setOutput(
      op.machine.compute(op.outputType(), [](S x, S norm, S beta) { return x * pow(norm, -beta); },
                         {op.input(0), responseNorms(op, op.input(0)), numberOf(op, "beta")}));
}

void localResponseGrad(OpKernelContext &op) {
  Tensor norms = responseNorms(op, op.input(1));
  Tensor ratios =
      op.machine.compute(norms.dtype(), [](S grad, S y, S norm) { return grad * y / norm; },
                         {op.input(0), op.input(2), norms});
  op.setOutput(op.machine.compute(op.outputType(),
                                  [](S grad, S x, S norm, S sum, S alpha, S beta) {
                                    return grad * pow(norm, -beta) - 2 * alpha * beta * x * sum;
                                  },
                                  {op.input(0), op.input(1), norms,
                                   sumOverNeighbours(op, Formula::identity(), ratios),
                                   numberOf(op, "alpha"), numberOf(op, "beta")}));
}

} // namespace

void addNormalizationOps(OpLibrary &ops) {
  ops.add("BiasAdd BiasAddV1", biasAdd);
  ops.add("BiasAddGrad", biasAddGrad);
  ops.add("FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3", batchNorm);
  ops.add("FusedBatchNormGrad FusedBatchNormGradV2 FusedBatchNormGradV3", batchNormGrad);
  ops.add("BatchNormWithGlobalNormalization", globalNormalization);
  ops.add("BatchNormWithGlobalNormalizationGrad", globalNormalizationGrad);
  ops.add("LRN", localResponse);
  ops.add("LRNGrad", localResponseGrad);
}

} // namespace tftidy::backend
