// Convolutions, pools, and the other ops that slide a window.
#include "ops/OpDef.h"
#include "ops/shapes/Common.h"
#include "ops/shapes/Window.h"

#include <cmath>

namespace tftidy::ops {
namespace {

Dims ones(const Layout &layout) { return Dims::ofRank(layout.rank(), 1); }

Window windowOf(InferenceContext &c, const Layout &layout, llvm::StringRef dilations) {
  Dims strides = perAxis(c, "strides", layout);
  return {c, layout, strides, dilations.empty() ? ones(layout) : perAxis(c, dilations, layout)};
}

/// Channels that are a multiple of the filter's make a grouped convolution.
void checkGroups(InferenceContext &c, Dim channels, const Dims &filter) {
  if (!channels.isKnown() || !filter[-2].isKnown())
    return;
  if (filter[-2].is(0) || channels.size % filter[-2].size != 0)
    return c.mismatch("gets {} channels for a filter that takes {}", {channels, filter[-2]});
  if (Dim groups = channels / filter[-2]; !groups.is(1))
    c.divide(filter[-1], groups);
}

void convolve(InferenceContext &c, int spatialRank) {
  Layout layout = Layout::of(c, spatialRank);
  if (layout.isVectorized)
    return;
  Dims image = c.input(0, layout.rank());
  Dims filter = c.input(1, layout.rank());
  Window window = windowOf(c, layout, "dilations");
  checkGroups(c, image[layout.channels()], filter);
  c.setOutput(0, window.slide(image, filter).with(layout.channels(), filter[-1]));
}

void inferConv(InferenceContext &c) {
  Dims image = c.input(0);
  Dims filter = c.input(1);
  std::int64_t batchRank = c.integer("batch_dims");
  if (!image.hasRank() || batchRank < 1 || filter.rank() != image.rank() - batchRank + 1 ||
      filter.rank() < 4)
    return;
  Layout layout = Layout::of(c, filter.rank() - 2);
  Window window = windowOf(c, layout, c.length("dilations") == 0 ? "" : "dilations");
  Dims result = window.slide(image.from(batchRank - 1), filter);
  c.setOutput(0, image.before(batchRank - 1) + result.with(layout.channels(), filter[-1]));
}

void inferDepthwise(InferenceContext &c) {
  Layout layout = Layout::of(c, 2);
  Dims image = c.input(0, 4);
  Dims filter = c.input(1, 4);
  Window window = windowOf(c, layout, "dilations");
  Dim channels = c.merge(image[layout.channels()], filter[2]);
  c.setOutput(0, window.slide(image, filter).with(layout.channels(), channels * filter[3]));
}

void inferDilation(InferenceContext &c) {
  Dim channels = match(c, "[?,?,?,d] [?,?,d] ->").size('d');
  Window window = windowOf(c, Layout{2}, "rates");
  Dims image = c.input(0, 4);
  bool isKnown = image.slice(1, 3).isFullyDefined() && c.input(1).before(2).isFullyDefined();
  c.setOutput(0, (isKnown ? window.slide(image, c.input(1)) : Dims{image[0]} + Dims::ofRank(3))
                     .with(3, c.mayExceedImporter() ? channels : c.input(1)[2]));
}

void inferConvBackpropInput(InferenceContext &c) {
  Layout layout = Layout::of(c, 2);
  Dims filter = c.input(1, 4);
  Dims gradient = c.input(2, 4);
  Dims sizes = c.shapeFrom(0);
  Dims result = Dims::ofRank(4).with(0, gradient[0]);
  if (sizes.rank() == 2) // Only the height and the width.
    result = result.with(layout.spatial(0), sizes[0])
                 .with(layout.spatial(1), sizes[1])
                 .with(layout.channels(), filter[2]);
  else
    result = c.merge(c.withRank(sizes, 4), result);
  c.setOutput(0, result);
}

/// For a gradient that is told its shape.
void shapeFromInput(InferenceContext &c, int input, int rank) {
  c.setOutput(0, c.withRank(c.partialShapeFrom(input), rank));
}

void pool(InferenceContext &c, const Layout &layout, const Dims &sizes, const Dims &strides) {
  Dims image = c.input(0, layout.rank());
  Window window(c, layout, strides, ones(layout));
  Dims result = image;
  for (int axis = 1; axis < layout.rank(); ++axis)
    if (axis != layout.channels() || c.op.is(MaxPool, MaxPoolV2, MaxPoolWithArgmax, MaxPoolGradGrad,
                                             MaxPoolGradGradV2, MaxPoolGradGradWithArgmax))
      result.set(axis, window.placesAlong(axis, image[axis], sizes[axis]));
  c.setOutputs({0, c.outputCount()}, result);
}

void poolByAttributes(InferenceContext &c, int spatialRank) {
  Layout layout = Layout::of(c, spatialRank);
  Dims strides = perAxis(c, "strides", layout);
  if (!layout.isVectorized)
    pool(c, layout, perAxis(c, "ksize", layout), strides);
}

void poolByInputs(InferenceContext &c) {
  Layout layout = Layout::of(c, 2);
  if (layout.isVectorized)
    return;
  c.input(0, 4);
  for (int input : {-2, -1})
    c.merge(c.input(input, 1)[0], 4);
  if (c.value(-2).hasRank() && c.value(-1).hasRank())
    pool(c, layout, c.value(-2), c.value(-1));
}

void inferFractionalPool(InferenceContext &c) {
  Dims image = c.input(0, 4);
  auto ratios = c.reals("pooling_ratio");
  if (ratios.size() != 4)
    return c.invalid("needs 4 numbers in 'pooling_ratio', but has {}", {std::ssize(ratios)});
  for (auto [axis, ratio] : llvm::enumerate(ratios)) {
    Dim size = image[static_cast<int>(axis)];
    bool isKnown = size.isKnown() && ratio >= 1 && llvm::isInt<32>(size.size);
    image.set(static_cast<int>(axis),
              isKnown ? size.derive(static_cast<std::int64_t>(
                            std::floor(static_cast<float>(size.size) / static_cast<float>(ratio))))
                      : Dim());
  }
  c.setOutput(0, image);
  c.setOutput(1, {image[1]});
  c.setOutput(2, {image[2]});
}

void extractPatches(InferenceContext &c, int spatialRank) {
  Layout layout{spatialRank};
  Dims image = c.input(0, layout.rank());
  Dims sizes = perAxis(c, "ksizes", layout).slice(1, -1);
  Window window = windowOf(c, layout, spatialRank == 2 ? "rates" : "");
  // Here the importer gives a volume the rank of an image.
  if (spatialRank == 3 && !image.slice(1, -1).isFullyDefined())
    return;
  Dims result = image.slice(1, -1).isFullyDefined()
                    ? window.slide(image, sizes)
                    : Dims{image[0]} + Dims::ofRank(spatialRank + 1);
  c.setOutput(0, result.with(-1, image[-1] * sizes.elementCount()));
}

} // namespace

void defineConvolutionShapes(SchemaTable &table) {
  table.infer({Conv2D, internal::FusedConv2D}, [](InferenceContext &c) { convolve(c, 2); });
  table.infer({Conv3D}, [](InferenceContext &c) { convolve(c, 3); });
  table.infer({Conv}, inferConv);
  table.infer({DepthwiseConv2dNative}, inferDepthwise);
  table.infer({Dilation2D}, inferDilation);
  table.infer({Conv2DBackpropInput}, inferConvBackpropInput);
  table.infer({AvgPoolGrad, DepthwiseConv2dNativeBackpropInput},
              [](InferenceContext &c) { shapeFromInput(c, 0, 4); });
  table.infer({Conv2DBackpropFilter, DepthwiseConv2dNativeBackpropFilter},
              [](InferenceContext &c) { shapeFromInput(c, 1, 4); });
  table.infer({AvgPool3DGrad, Conv3DBackpropInputV2},
              [](InferenceContext &c) { shapeFromInput(c, 0, 5); });
  table.infer({Conv3DBackpropFilterV2}, [](InferenceContext &c) { shapeFromInput(c, 1, 5); });
  table.infer({Conv2DBackpropInputV2, FractionalMaxPoolGrad, MaxPoolGrad, MaxPoolGradV2,
               MaxPoolGradWithArgmax},
              "[n,h,w,c] -> [n,h,w,c]");
  table.infer({Conv2DBackpropFilterV2}, "* [h,w,i,o] -> [h,w,i,o]");
  table.infer({Conv3DBackpropInput, MaxPool3DGrad}, "[n,d,h,w,c] -> [n,d,h,w,c]");
  table.infer({Conv3DBackpropFilter}, "* [d,h,w,i,o] -> [d,h,w,i,o]");
  table.infer({Dilation2DBackpropInput}, "S -> S");
  table.infer({Dilation2DBackpropFilter}, "* S -> S");

  table.infer({AvgPool, MaxPool, MaxPoolGradGrad, MaxPoolGradGradWithArgmax, MaxPoolWithArgmax},
              [](InferenceContext &c) { poolByAttributes(c, 2); });
  table.infer({AvgPool3D, MaxPool3D, MaxPool3DGradGrad},
              [](InferenceContext &c) { poolByAttributes(c, 3); });
  table.infer({MaxPoolGradGradV2, MaxPoolV2}, poolByInputs);
  table.infer({FractionalAvgPool, FractionalMaxPool}, inferFractionalPool);
  table.infer({FractionalAvgPoolGrad}, [](InferenceContext &c) {
    c.setOutput(0, c.value(0).hasRank() ? c.shapeFrom(0) : Dims::ofRank(4));
  });
  table.infer({ExtractImagePatches}, [](InferenceContext &c) { extractPatches(c, 2); });
  table.infer({ExtractVolumePatches}, [](InferenceContext &c) { extractPatches(c, 3); });
}

} // namespace tftidy::ops
