// libjpeg and libpng report an error through a function that must not return. Ours throw, which
// unwinds through their frames as their own `longjmp` would.

#include "backend/ops/image/Codecs.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Endian.h"

#include <climits>
#include <cstdio>
#include <gif_lib.h>
#include <jerror.h>
#include <jpeglib.h>
#include <png.h>

namespace tftidy::backend {
namespace {

using llvm::StringRef;

unsigned char *pixelsOf(const Tensor &image) {
  return reinterpret_cast<unsigned char *>(image.mutableBytes().data());
}

jpeg_error_mgr *throwingErrors(jpeg_error_mgr &errors) {
  jpeg_std_error(&errors);
  errors.error_exit = [](j_common_ptr state) {
    char message[JMSG_LENGTH_MAX];
    state->err->format_message(state, message);
    fail("libjpeg refuses the image: {0}", quote(message));
  };
  // The library would make up the rest of a file that is cut short.
  errors.emit_message = [](j_common_ptr state, int) {
    require(state->err->msg_code != JWRN_JPEG_EOF, "the JPEG is cut short");
  };
  return &errors;
}

/// Calls `read` once the header has been read.
template <typename Read>
auto readJpeg(StringRef file, Read read) {
  jpeg_error_mgr errors;
  jpeg_decompress_struct state{};
  state.err = throwingErrors(errors);
  jpeg_create_decompress(&state);
  llvm::scope_exit destroy([&] { jpeg_destroy_decompress(&state); });
  jpeg_mem_src(&state, file.bytes_begin(), file.size());
  jpeg_read_header(&state, TRUE);
  return read(state);
}

void failInPng(png_structp, const char *message) {
  fail("libpng refuses the image: {0}", quote(message));
}
void ignoreWarning(png_structp, const char *) {}

/// What is read is dropped from `unread`.
GifFileType *openGif(StringRef &unread) {
  GifFileType *gif = DGifOpen(
      &unread,
      [](GifFileType *reader, GifByteType *bytes, int count) -> int {
        StringRef &rest = *static_cast<StringRef *>(reader->UserData);
        StringRef taken = rest.take_front(count);
        rest = rest.drop_front(taken.size());
        return llvm::copy(taken, bytes) - bytes;
      },
      nullptr);
  require(gif, "the GIF has no valid header");
  return gif;
}

/// Decodes no frame, as giflib would allocate whatever size one claims.
Shape shapeOfGif(StringRef file) {
  GifFileType *gif = openGif(file);
  llvm::scope_exit destroy([&] { DGifCloseFile(gif, nullptr); });
  auto check = [](int status) { require(status == GIF_OK, "the GIF is damaged"); };
  Shape shape = {0, 0, 0, 3};
  GifRecordType type;
  for (check(DGifGetRecordType(gif, &type)); type != TERMINATE_RECORD_TYPE;
       check(DGifGetRecordType(gif, &type))) {
    int code;
    GifByteType *block;
    if (type == IMAGE_DESC_RECORD_TYPE) {
      check(DGifGetImageDesc(gif));
      ++shape[0];
      shape[1] = std::max<std::int64_t>(shape[1], gif->Image.Height);
      shape[2] = std::max<std::int64_t>(shape[2], gif->Image.Width);
      check(DGifGetCode(gif, &code, &block));
      while (block)
        check(DGifGetCodeNext(gif, &block));
    } else {
      check(DGifGetExtension(gif, &code, &block));
      while (block)
        check(DGifGetExtensionNext(gif, &block));
    }
  }
  require(shape[0] > 0, "the GIF has no frames");
  return shape;
}

} // namespace

Shape shapeOfJpeg(StringRef file) {
  return readJpeg(file, [](const jpeg_decompress_struct &state) {
    return Shape{state.image_height, state.image_width, state.num_components};
  });
}

Tensor decodeJpeg(DeviceContext &machine, StringRef file, const JpegReading &options) {
  return readJpeg(file, [&](jpeg_decompress_struct &state) {
    int channels = options.channels == 0 ? std::min(state.num_components, 3) : options.channels;
    require(channels == 1 || channels == 3, "a JPEG cannot be given {0} channels", channels);
    bool hasInks =
        channels == 3 && (state.jpeg_color_space == JCS_CMYK || state.jpeg_color_space == JCS_YCCK);
    state.out_color_space = hasInks ? JCS_CMYK : (channels == 1 ? JCS_GRAYSCALE : JCS_RGB);
    state.do_fancy_upsampling = options.smoothsChroma;
    state.scale_num = 1;
    state.scale_denom = options.shrinking;
    state.dct_method = options.isAccurate ? JDCT_ISLOW : JDCT_IFAST;
    jpeg_calc_output_dimensions(&state);
    Tensor image = machine.allocate(
        DType::U8, {state.output_height, state.output_width, state.output_components});
    require(image.count() < 1 << 29, "the JPEG is too large");
    // A progressive file is held at its full size, however much it is shrunk.
    state.mem->max_memory_to_use = std::min<std::uint64_t>(machine.memoryLimit(), LONG_MAX);
    jpeg_start_decompress(&state);
    while (state.output_scanline < state.output_height) {
      JSAMPROW row = pixelsOf(image.row(state.output_scanline));
      jpeg_read_scanlines(&state, &row, 1);
    }
    if (!hasInks)
      return image;
    // Adobe's files hold the inks inverted.
    return machine.compute(DType::U8,
                           [](Scalar ink, Scalar black, Scalar flip) {
                             return (ink ^ flip).to(DType::I32) * (black ^ flip).to(DType::I32) /
                                    255;
                           },
                           {StridedView(image).slice(2, 0, 3), StridedView(image).slice(2, 3, 1),
                            StridedView::bits(DType::U8, state.saw_Adobe_marker ? 0 : 255)});
  });
}

std::string encodeJpeg(const Tensor &image, const JpegWriting &options) {
  requireRank(image, 3, "the image");
  requireDType(image, DType::U8, "the image");
  require((image.size(2) == 1 || image.size(2) == 3) && image.count() > 0 &&
              image.count() < 1 << 29,
          "{0} cannot be a JPEG", image);
  require(options.quality >= 0 && options.quality <= 100, "the quality must be from 0 to 100");
  jpeg_error_mgr errors;
  jpeg_compress_struct state{};
  state.err = throwingErrors(errors);
  jpeg_create_compress(&state);
  unsigned char *bytes = nullptr;
  unsigned long size = 0;
  llvm::scope_exit destroy([&] {
    jpeg_destroy_compress(&state);
    std::free(bytes);
  });
  jpeg_mem_dest(&state, &bytes, &size);
  state.image_height = image.size(0);
  state.image_width = image.size(1);
  state.input_components = image.size(2);
  state.in_color_space = image.size(2) == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&state);
  state.optimize_coding = options.optimizesSize;
  state.density_unit = options.countsInCentimetres ? 2 : 1;
  state.X_density = options.xDensity;
  state.Y_density = options.yDensity;
  jpeg_set_quality(&state, options.quality, TRUE);
  if (options.isProgressive)
    jpeg_simple_progression(&state);
  if (!options.halvesChroma)
    state.comp_info->h_samp_factor = state.comp_info->v_samp_factor = 1;
  jpeg_start_compress(&state, TRUE);
  if (!options.xmp.empty()) {
    std::string marker = std::string("http://ns.adobe.com/xap/1.0/") + '\0' + options.xmp.str();
    jpeg_write_marker(&state, JPEG_APP0 + 1, StringRef(marker).bytes_begin(), marker.size());
  }
  while (state.next_scanline < state.image_height) {
    auto *row = const_cast<JSAMPROW>(image.row(state.next_scanline).bytes().bytes_begin());
    jpeg_write_scanlines(&state, &row, 1);
  }
  jpeg_finish_compress(&state);
  return {bytes, bytes + size};
}

Tensor decodePng(DeviceContext &machine, StringRef file, int channels, DType dtype) {
  png_structp state =
      png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, failInPng, ignoreWarning);
  png_infop info = png_create_info_struct(state);
  llvm::scope_exit destroy([&] { png_destroy_read_struct(&state, &info, nullptr); });
  png_set_read_fn(state, &file, [](png_structp reader, png_bytep bytes, std::size_t count) {
    StringRef &rest = *static_cast<StringRef *>(png_get_io_ptr(reader));
    require(count <= rest.size(), "the PNG is cut short");
    llvm::copy(rest.take_front(count), bytes);
    rest = rest.drop_front(count);
  });
  png_read_info(state, info);
  int type = png_get_color_type(state, info);
  bool hasTransparency = png_get_valid(state, info, PNG_INFO_tRNS) != 0;
  if (channels == 0)
    channels = type == PNG_COLOR_TYPE_PALETTE ? 3 + hasTransparency : png_get_channels(state, info);
  bool wantsAlpha = channels % 2 == 0;
  png_set_expand(state);
  if (!wantsAlpha)
    png_set_strip_alpha(state);
  else if ((type & PNG_COLOR_MASK_ALPHA) == 0 && !hasTransparency)
    png_set_add_alpha(state, 0xFFFF, PNG_FILLER_AFTER);
  if (dtype == DType::U8) {
    png_set_strip_16(state);
  } else {
    png_set_expand_16(state);
    png_set_swap(state);
  }
  if (channels >= 3)
    png_set_gray_to_rgb(state);
  else if ((type & PNG_COLOR_MASK_COLOR) != 0)
    png_set_rgb_to_gray(state, PNG_ERROR_ACTION_NONE, 0.299, 0.587);
  int passes = png_set_interlace_handling(state);
  png_read_update_info(state, info);

  Tensor image = machine.allocate(
      dtype, {png_get_image_height(state, info), png_get_image_width(state, info), channels});
  require(image.count() < 1 << 30 && png_get_rowbytes(state, info) == image.row(0).bytes().size(),
          "the PNG is too large, or cannot be given {0} channels", channels);
  for (int pass = 0; pass < passes; ++pass)
    for (std::int64_t row = 0; row < image.size(0); ++row)
      png_read_row(state, pixelsOf(image.row(row)), nullptr);
  png_read_end(state, info);
  return image;
}

std::string encodePng(const Tensor &image, int compression) {
  require(image.count() > 0 && image.count() <= INT32_MAX && image.size(2) <= 4,
          "{0} cannot be a PNG", image);
  require(compression >= -1 && compression <= 9, "the compression must be from -1 to 9");
  png_structp state =
      png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, failInPng, ignoreWarning);
  png_infop info = png_create_info_struct(state);
  llvm::scope_exit destroy([&] { png_destroy_write_struct(&state, &info); });
  std::string file;
  png_set_write_fn(
      state, &file,
      [](png_structp writer, png_bytep bytes, std::size_t count) {
        static_cast<std::string *>(png_get_io_ptr(writer))->append(bytes, bytes + count);
      },
      [](png_structp) {});
  constexpr int typesByChannels[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                     PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
  png_set_compression_level(state, compression);
  png_set_compression_mem_level(state, 9);
  png_set_IHDR(state, info, image.size(1), image.size(0), 8 * widthOf(image.dtype()),
               typesByChannels[image.size(2) - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
               PNG_FILTER_TYPE_DEFAULT);
  png_write_info(state, info);
  png_set_swap(state);
  for (std::int64_t row = 0; row < image.size(0); ++row)
    png_write_row(state, image.row(row).bytes().bytes_begin());
  png_write_end(state, nullptr);
  return file;
}

/// Each frame is drawn over the one before.
Tensor decodeGif(DeviceContext &machine, StringRef file) {
  Shape shape = shapeOfGif(file);
  Tensor images = machine.allocate(DType::U8, shape);
  GifFileType *gif = openGif(file);
  llvm::scope_exit destroy([&] { DGifCloseFile(gif, nullptr); });
  require(DGifSlurp(gif) == GIF_OK && gif->ImageCount == shape[0], "the GIF is damaged");
  llvm::ArrayRef<SavedImage> frames(gif->SavedImages, gif->ImageCount);
  llvm::fill(images.mutableBytes(), 0);
  for (auto [index, frame] : llvm::enumerate(frames)) {
    const GifImageDesc &place = frame.ImageDesc;
    const ColorMapObject *colors = place.ColorMap ? place.ColorMap : gif->SColorMap;
    require(colors, "frame {0} of the GIF has no colours", index);
    GraphicsControlBlock control;
    DGifSavedExtensionToGCB(gif, index, &control);
    unsigned char *pixels = pixelsOf(images.row(index));
    if (index > 0)
      llvm::copy(images.row(index - 1).bytes(), pixels);
    for (std::int64_t y = place.Top; y < std::min<std::int64_t>(place.Top + place.Height, shape[1]);
         ++y)
      for (std::int64_t x = place.Left;
           x < std::min<std::int64_t>(place.Left + place.Width, shape[2]); ++x) {
        int color = frame.RasterBits[((y - place.Top) * place.Width) + x - place.Left];
        if (color == control.TransparentColor)
          continue;
        require(color < colors->ColorCount, "the GIF has no colour {0}", color);
        const GifColorType &rgb = colors->Colors[color];
        llvm::copy(std::array{rgb.Red, rgb.Green, rgb.Blue}, pixels + (3 * ((y * shape[2]) + x)));
      }
  }
  return images;
}

/// Only those with no compression and no palette, as in TensorFlow.
Tensor decodeBmp(DeviceContext &machine, StringRef file, int channels) {
  using namespace llvm::support::endian;
  constexpr std::size_t leastHeader = 32;
  require(file.size() >= leastHeader, "the BMP is cut short");
  std::int64_t start = read32le(file.begin() + 10);
  std::int64_t width = static_cast<std::int32_t>(read32le(file.begin() + 18));
  std::int64_t signedHeight = static_cast<std::int32_t>(read32le(file.begin() + 22));
  std::int64_t height = std::abs(signedHeight);
  int own = read16le(file.begin() + 28) / 8;
  channels = channels == 0 ? own : channels;
  require(llvm::is_contained({1, 3, 4}, own) && width > 0 && height > 0 && width * height < 1 << 30,
          "the BMP's size or depth is not valid");
  if (channels == 1 && own != 1)
    unsupported("a BMP in colour cannot be read as grey");
  std::int64_t pitch = llvm::alignTo(width * own, 4);
  require(start + (pitch * (height - 1)) + (width * own) <= std::ssize(file),
          "the BMP is cut short");
  Tensor image = machine.allocate(DType::U8, {height, width, channels});
  unsigned char *next = pixelsOf(image);
  // The rows run upwards unless the height is negative, and blue comes first.
  for (std::int64_t y = 0; y < height; ++y)
    for (std::int64_t x = 0; x < width; ++x) {
      const unsigned char *pixel = file.bytes_begin() + start +
                                   (pitch * (signedHeight < 0 ? y : height - 1 - y)) + (x * own);
      for (int channel = 0; channel < std::min(channels, 3); ++channel)
        *next++ = pixel[own == 1 ? 0 : 2 - channel];
      if (channels == 4)
        *next++ = own == 4 ? pixel[3] : 255;
    }
  return image;
}

} // namespace tftidy::backend
