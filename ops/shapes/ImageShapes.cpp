// Decoding, resizing and cropping images, and boxes in them.
#include "ops/shapes/Common.h"

namespace tftidy::ops {
namespace {

/// A batch of images, whose height and width are the value of an input.
void setResized(InferenceContext &c, Dim batch, int sizeInput, Dim channels) {
  c.merge(c.input(sizeInput, 1)[0], 2);
  Dims size = c.value(sizeInput);
  for (Dim each : size)
    if (each.isBelow(-1))
      c.nonNegative(each);
  c.setOutput(0, {batch, size[0], size[1], channels});
}

void resize(InferenceContext &c, int sizeInput) {
  Dims images = c.input(0, 4);
  setResized(c, images[0], sizeInput, images[3]);
}

void inferCropAndResize(InferenceContext &c) {
  Bindings bound = match(c, "[?,?,?,c] [n,4] [n] ->");
  setResized(c, bound.size('n'), 3, bound.size('c'));
}

void inferGlimpse(InferenceContext &c) {
  Bindings bound = match(c, "[n,?,?,c] * [n,2] ->");
  setResized(c, bound.size('n'), 1, bound.size('c'));
}

void inferDecode(InferenceContext &c) {
  c.input(0, 0);
  Dim channels = c.nonNegative(c.integer("channels"));
  c.setOutput(0, {Dim(), Dim(), channels.is(0) ? Dim() : channels});
}

} // namespace

void defineImageShapes(SchemaTable &table) {
  table.infer({ResizeArea, ResizeBicubic, ResizeBilinear, ResizeNearestNeighbor,
               ResizeNearestNeighborGrad, ScaleAndTranslate},
              [](InferenceContext &c) { resize(c, 1); });
  table.infer({ImageProjectiveTransformV2, ImageProjectiveTransformV3},
              [](InferenceContext &c) { resize(c, 2); });
  table.infer({CropAndResizeGradBoxes}, "* * S -> S");
  table.infer({ResizeBicubicGrad, ResizeBilinearGrad, ScaleAndTranslateGrad}, "* S -> S");
  table.infer({CropAndResize}, inferCropAndResize);
  table.infer({CropAndResizeGradImage}, "* * * <[n,h,w,c]> -> [n,h,w,c]");
  table.infer({ExtractGlimpse, ExtractGlimpseV2}, inferGlimpse);
  table.infer({AdjustHue, AdjustSaturation}, "[B,h,w,c] -> [B,h,w,c]");
  table.infer({AdjustContrast, AdjustContrastv2}, "[B,h,w,c] []+ -> [B,h,w,c]");
  table.infer({HSVToRGB, RGBToHSV}, "[B,3] -> [B,3]");
  table.infer({DecodeAndCropJpeg, DecodeBmp, DecodeJpeg, DecodePng}, inferDecode);
  table.infer({DecodeGif}, "[] -> [?,?,?,3]");
  table.infer({DecodeImage}, [](InferenceContext &c) {
    inferDecode(c);
    if (c.flag("expand_animations")) // A GIF has one more axis.
      c.setOutput(0, {});
  });
  table.infer({ExtractJpegShape}, "[] -> [3]");
  table.infer({EncodeJpeg, EncodeJpegVariableQuality}, "[?,?,?] -> []");
  table.infer({EncodePng}, "[B,?,?,?] -> B");
  table.infer({DrawBoundingBoxes}, [](InferenceContext &c) {
    match(c, "[?,?,?,?] [?,?,4] ->");
    c.forward(0, 0);
  });
  table.infer({DrawBoundingBoxesV2}, inferUnchanged);
  table.infer({NonMaxSuppression, NonMaxSuppressionV2, NonMaxSuppressionV3},
              "[n,4] [n] []+ -> [?]");
  table.infer({NonMaxSuppressionWithOverlaps}, "[n,?] [n] []+ -> [?]");
  table.infer({CombinedNonMaxSuppression}, "[b,n,?,4] [b,n,?] []+ -> [b,?,4] [b,?] [b,?] [b]");
  table.infer({NonMaxSuppressionV4, NonMaxSuppressionV5}, [](InferenceContext &c) {
    match(c, "[n,4] [n] []+ -> []+");
    c.setOutputs({0, c.outputCount() - 1},
                 {c.flag("pad_to_max_output_size") ? c.sizeFrom(2) : Dim()});
  });
  table.infer({SampleDistortedBoundingBox, SampleDistortedBoundingBoxV2,
               StatelessSampleDistortedBoundingBox},
              "[3] [?,?,4] -> [3] [3] [1,1,4]");
}

} // namespace tftidy::ops
