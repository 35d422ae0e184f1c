// Contrast, hue and saturation.

#include "backend/ops/Operands.h"

namespace tftidy::backend {
namespace {

using S = Scalar;
using Pixel = std::array<S, 3>;

/// The hue is in turns.
Pixel toHsv(S red, S green, S blue) {
  S value = max(max(red, green), blue);
  S range = value - min(min(red, green), blue);
  S sixths =
      select(red == value, (green - blue) / range,
             select(green == value, 2 + ((blue - red) / range), 4 + ((red - green) / range)));
  S hue = select(range > 0, sixths / 6, 0);
  return {select(hue < 0, hue + 1, hue), select(value > 0, range / value, 0), value};
}

/// `chroma` is the largest channel less the least.
Pixel toRgb(S hue, S chroma, S value) {
  auto channel = [&](S share) { return value - (chroma * (1 - min(max(share, 0), 1))); };
  S sixths = 6 * hue;
  return {channel(abs(sixths - 3) - 1), channel(2 - abs(sixths - 2)), channel(2 - abs(sixths - 4))};
}

/// `formula` takes the three channels, and then the op's second input if it has one.
OpFunction onPixels(Formula formula) {
  return [formula](OpKernelContext &op) {
    const Tensor &images = op.input(0);
    require(images.size(-1) == 3 && (op.inputCount() == 1 || images.rank() >= 3),
            "{0} is not images with 3 channels", images);
    auto channelsOf = [](const StridedView &view) {
      return llvm::SmallVector<StridedView, 4>{view.select(-1, 0), view.select(-1, 1),
                                               view.select(-1, 2)};
    };
    llvm::SmallVector<StridedView, 4> inputs = channelsOf(images);
    if (formula.arity > 3)
      inputs.emplace_back(scalarInput(op, 1));
    op.machine.map(formula, inputs, channelsOf(op.allocateOutput(0, images.shape())));
  };
}

void adjustContrast(OpKernelContext &op) {
  const Tensor &images = op.input(0);
  require(images.rank() >= 3, "{0} is not images", images);
  Shape channels = images.shape().with(images.rank() - 3, 1).with(images.rank() - 2, 1);
  op.setOutput(op.machine.compute(
      op.outputType(),
      [](S x, S sum, S pixels, S factor) {
        return ((x - (sum / pixels)) * factor) + (sum / pixels);
      },
      {images, op.machine.reduce(DType::F32, channels, Reducer::Sum, Formula::identity(), {images}),
       StridedView::number(DType::F32, images.size(-3) * images.size(-2)), scalarInput(op, 1)}));
}

} // namespace

void addColorOps(OpLibrary &ops) {
  ops.add("RGBToHSV", onPixels([](S red, S green, S blue) { return toHsv(red, green, blue); }));
  ops.add("HSVToRGB", onPixels([](S hue, S saturation, S value) {
            return toRgb(hue, saturation * value, value);
          }));
  ops.add("AdjustHue", onPixels([](S red, S green, S blue, S turns) {
            auto [hue, saturation, value] = toHsv(red, green, blue);
            return toRgb(hue + turns - floor(hue + turns), value - min(min(red, green), blue),
                         value);
          }));
  ops.add("AdjustSaturation", onPixels([](S red, S green, S blue, S factor) {
            auto [hue, saturation, value] = toHsv(red, green, blue);
            return toRgb(hue, min(max(saturation * factor, 0), 1) * value, value);
          }));
  ops.add("AdjustContrastv2", adjustContrast);
}

} // namespace tftidy::backend
