// The ops that read and write image files. One that reads goes by the file, and not by its own name
// (kernels/image/decode_image_op.cc).

#include "backend/ops/Operands.h"
#include "backend/ops/image/Codecs.h"

namespace tftidy::backend {
namespace {

using llvm::StringRef;

Tensor readJpeg(OpKernelContext &op, StringRef file, int channels) {
  JpegReading options{.channels = channels};
  if (op.has("ratio")) {
    options.shrinking = op.intAttribute("ratio");
    options.smoothsChroma = op.flag("fancy_upscaling");
    options.isAccurate = op.stringAttribute("dct_method") == "INTEGER_ACCURATE";
    require(llvm::is_contained({1, 2, 4, 8}, options.shrinking), "the ratio must be 1, 2, 4 or 8");
  }
  Tensor image = decodeJpeg(op.machine, file, options);
  if (op.inputCount() == 1)
    return image;
  requireShape(op.input(1), {4}, "the window");
  Shape window = op.intsInput(1);
  require(window[2] > 0 && window[3] > 0, "the window is empty");
  return op.machine.copyOf(
      StridedView(image).slice(0, window[0], window[2]).slice(1, window[1], window[3]));
}

/// An op that gives one image takes the first frame, or wants there to be no other.
Tensor readGif(OpKernelContext &op, StringRef file, int channels) {
  require(channels == 0 || channels == 3, "a GIF has 3 channels");
  Tensor frames = decodeGif(op.machine, file);
  if (op.node.is(ops::DecodeGif) || op.flag("expand_animations"))
    return frames;
  require(op.node.is(ops::DecodeImage) || frames.size(0) == 1, "the GIF has several frames");
  return frames.row(0);
}

void decode(OpKernelContext &op) {
  StringRef file = scalarInput(op, 0).onlyString();
  int channels = op.has("channels") ? op.intAttribute("channels") : 0;
  require(llvm::is_contained({0, 1, 3, 4}, channels), "an image cannot be given {0} channels",
          channels);
  bool isJpeg = file.starts_with("\xFF\xD8\xFF");
  bool isBmp = file.starts_with("BM");
  require(op.node.is(ops::DecodeImage) ||
              (op.node.is(ops::DecodeBmp) == isBmp && (isJpeg || op.inputCount() == 1)),
          "it does not read this kind of file");
  DType dtype = op.outputType();
  Tensor image;
  if (isJpeg)
    image = readJpeg(op, file, channels);
  else if (isBmp)
    image = decodeBmp(op.machine, file, channels);
  else if (file.starts_with("\x89PNG\r\n\x1A\n"))
    image = decodePng(op.machine, file, channels, dtype == DType::U8 ? dtype : DType::U16);
  else if (file.starts_with("GIF8"))
    image = readGif(op, file, channels);
  else
    fail("its input is no JPEG, PNG, GIF or BMP");
  if (op.node.is(ops::DecodeGif) && image.rank() == 3)
    image = image.reshaped(Shape{1} + image.shape());
  if (image.dtype() != dtype) {
    double white = image.dtype() == DType::U8 ? 255 : 65535;
    image = op.machine.compute(
        dtype, [](Scalar x, Scalar scale) { return x.to(DType::F32) * scale; },
        {image, StridedView::number(DType::F32, isFloat(dtype) ? 1 / white : 256)});
  }
  op.setOutput(image);
}

void writeJpeg(OpKernelContext &op) {
  StringRef format = op.stringAttribute("format");
  require(format.empty() || op.input(0).size(-1) == (format == "rgb" ? 3 : 1),
          "{0} does not have the format {1}", op.input(0), quote(format));
  auto number = [&](const char *key) { return static_cast<int>(op.intAttribute(key)); };
  op.setOutput(Tensor::ofString(
      encodeJpeg(op.input(0),
                 {number("quality"), op.flag("progressive"), op.flag("optimize_size"),
                  op.flag("chroma_downsampling"), op.stringAttribute("density_unit") == "cm",
                  number("x_density"), number("y_density"), op.stringAttribute("xmp_metadata")})));
}

void writePngs(OpKernelContext &op) {
  const Tensor &images = op.input(0);
  require(images.rank() >= 3, "{0} is not images", images);
  Tensor files = op.allocateOutput(0, images.shape().before(images.rank() - 3));
  Tensor batch = images.reshaped(Shape{files.count()} + images.shape().from(files.rank()));
  for (auto [index, file] : llvm::enumerate(files.strings()))
    file = encodePng(batch.row(index), op.intAttribute("compression"));
}

} // namespace

void addImageCodecOps(OpLibrary &ops) {
  ops.add("DecodeAndCropJpeg DecodeBmp DecodeGif DecodeImage DecodeJpeg DecodePng", decode);
  ops.add("ExtractJpegShape", [](OpKernelContext &op) {
    setInts(op, 0, shapeOfJpeg(scalarInput(op, 0).onlyString()));
  });
  ops.add("EncodeJpeg", writeJpeg);
  ops.add("EncodeJpegVariableQuality", [](OpKernelContext &op) {
    op.setOutput(Tensor::ofString(
        encodeJpeg(op.input(0), {.quality = static_cast<int>(scalarInput(op, 1).onlyInt())})));
  });
  ops.add("EncodePng", writePngs);
}

} // namespace tftidy::backend
