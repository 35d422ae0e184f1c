#include "ops/shapes/Window.h"

#include "ops/OpDef.h"

namespace tftidy::ops {

Layout Layout::of(InferenceContext &c, int spatialRank) {
  llvm::StringRef format = c.op.findAttribute("data_format") ? c.text("data_format") : "";
  return {spatialRank, format.starts_with("NC") || format == "CHANNELS_FIRST",
          format.ends_with("VECT_C")};
}

Dims perAxis(InferenceContext &c, llvm::StringRef name, const Layout &layout) {
  auto numbers = c.integers(name);
  if (std::ssize(numbers) == layout.rank())
    return Dims(PartialShapeRef(numbers));
  c.invalid("needs {} numbers in '{}', but has {}", {layout.rank(), name, std::ssize(numbers)});
  return Dims::ofRank(layout.rank());
}

Window::Window(InferenceContext &c, const Layout &layout, Dims strides, Dims dilations)
    : c(c), layout(layout), strides(std::move(strides)), dilations(std::move(dilations)),
      padsToSameSize(c.text("padding") == "SAME"), margins(Dims::ofRank(2L * layout.rank(), 0)) {
  if (!c.op.findAttribute("explicit_paddings"))
    return;
  auto listed = c.integers("explicit_paddings");
  if (c.text("padding") != "EXPLICIT") {
    if (!listed.empty())
      c.invalid("has 'explicit_paddings', but its 'padding' is not EXPLICIT");
    return;
  }
  if (std::ssize(listed) != margins.rank()) {
    c.invalid("needs {} numbers in 'explicit_paddings', but has {}",
              {margins.rank(), std::ssize(listed)});
    return;
  }
  margins = Dims(PartialShapeRef(listed));
  for (int k = 0; k < margins.rank(); ++k) {
    bool isSpatial = k / 2 != 0 && k / 2 != layout.channels();
    if (margins[k].isBelow(0) || (!isSpatial && !margins[k].is(0)))
      c.invalid("has the 'explicit_paddings' {}, which may only add to spatial axes", {margins});
  }
}

Dim Window::placesAlong(int axis, Dim image, Dim filter) const {
  Dim stride = strides[axis];
  Dim dilation = dilations[axis];
  if (stride.isBelow(1) || dilation.isBelow(1)) {
    c.invalid("needs positive strides and dilations, but has {} and {}", {strides, dilations});
    return {};
  }
  if (padsToSameSize)
    return (image + stride - 1) / stride;
  Dim padded = image + margins[2L * axis] + margins[(2L * axis) + 1];
  Dim extent = dilation.is(1) ? filter : ((filter - 1) * dilation) + 1;
  // For some ops, a window that is only a little too large has no places, and is no fault.
  if ((padded - extent).isBelow(0) &&
      !(c.op.is(Dilation2D, ExtractImagePatches, ExtractVolumePatches) &&
        (padded - extent + (stride * 2)).isAbove(0)))
    c.mismatch("cannot fit a window of {} in {}", {extent, padded});
  return (padded - extent + stride) / stride;
}

Dims Window::slide(Dims image, const Dims &filter) const {
  for (int k = 0; k < layout.spatialRank; ++k) {
    int axis = layout.spatial(k);
    image.set(axis, placesAlong(axis, image[axis], filter[k]));
  }
  return image;
}

} // namespace tftidy::ops
