// How convolutions and pools slide over an image, as in framework/kernel_shape_util.cc.
#pragma once

#include "ops/shapes/InferenceContext.h"

namespace tftidy::ops {

/// Where an image has its channels. The batch comes first.
struct Layout {
  /// From `data_format`; channels last if the op has none.
  static Layout of(InferenceContext &c, int spatialRank);

  int rank() const { return spatialRank + 2; }
  int channels() const { return hasChannelsFirst ? 1 : spatialRank + 1; }
  int spatial(int k) const { return k + (hasChannelsFirst ? 2 : 1); }

  int spatialRank;
  bool hasChannelsFirst = false;
  bool isVectorized = false; ///< NCHW_VECT_C, for which nothing is inferred.
};

/// An attribute that must have one number for each axis of the image.
Dims perAxis(InferenceContext &c, llvm::StringRef name, const Layout &layout);

/// The strides, dilations and padding of an op.
class Window {
public:
  /// `strides` and `dilations` have one number for each axis of the image.
  Window(InferenceContext &c, const Layout &layout, Dims strides, Dims dilations);

  /// How many places a filter of size `filter` has along `axis` of the image.
  Dim placesAlong(int axis, Dim image, Dim filter) const;
  /// `image` with those for each spatial axis. `filter` starts with the spatial sizes.
  Dims slide(Dims image, const Dims &filter) const;

private:
  InferenceContext &c;
  Layout layout;
  Dims strides;
  Dims dilations;
  bool padsToSameSize;
  Dims margins; ///< Before and after each axis.
};

} // namespace tftidy::ops
