// Image files, by libjpeg, libpng and giflib. An image is [height, width, channels].
#pragma once

#include "backend/executor/DeviceContext.h"

namespace tftidy::backend {

struct JpegReading {
  int channels = 0; ///< 0 for those of the file.
  int shrinking = 1;
  bool smoothsChroma = true;
  bool isAccurate = false;
};
Tensor decodeJpeg(DeviceContext &machine, llvm::StringRef file, const JpegReading &options);
Shape shapeOfJpeg(llvm::StringRef file);

struct JpegWriting {
  int quality = 95;
  bool isProgressive = false;
  bool optimizesSize = false;
  bool halvesChroma = true;
  bool countsInCentimetres = false;
  int xDensity = 300;
  int yDensity = 300;
  llvm::StringRef xmp = {};
};
std::string encodeJpeg(const Tensor &image, const JpegWriting &options);

/// `dtype` is uint8 or uint16.
Tensor decodePng(DeviceContext &machine, llvm::StringRef file, int channels, DType dtype);
std::string encodePng(const Tensor &image, int compression);

/// [frames, height, width, 3].
Tensor decodeGif(DeviceContext &machine, llvm::StringRef file);
Tensor decodeBmp(DeviceContext &machine, llvm::StringRef file, int channels);

} // namespace tftidy::backend
