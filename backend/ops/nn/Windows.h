// What convolutions and pooling share: a window that slides over images.
#pragma once

#include "backend/ops/Families.h"

namespace tftidy::backend {

/// The op's `data_format`. Ops work on views that are [batch, space..., channels].
class ImageFormat {
public:
  ImageFormat(const OpKernelContext &op, int rank);

  StridedView channelsLast(const StridedView &images) const;
  /// The same for sizes, and for attributes with a number for each axis.
  Shape channelsLast(const Shape &numbers) const;
  /// And back.
  Shape inOwnOrder(const Shape &numbers) const;

  bool isChannelsFirst;

private:
  Shape order;
};

/// One place within the window, with the points of the output whose windows have an element of the
/// input there, and not padding. So an op needs no padded copy, and no two points of a tap meet.
class Tap {
public:
  StridedView ofInput(StridedView images) const {
    return select(std::move(images), inputStarts, true);
  }
  StridedView ofOutput(StridedView images) const {
    return select(std::move(images), outputStarts, false);
  }

  std::int64_t number = 0; ///< In row-major order.

private:
  friend struct Windows;
  StridedView select(StridedView images, const Shape &starts, bool isStrided) const;

  Shape inputStarts;
  Shape outputStarts;
  Shape sizes;
  Shape strides;
};

struct Windows {
  /// `input` has its channels last. `strides` is as the op gives it; padding and dilations come
  /// from its attributes.
  Windows(const OpKernelContext &op, const ImageFormat &format, const Shape &input,
          const Shape &windowSizes, const Shape &strides);

  Shape outputShape(std::int64_t channels) const;
  std::int64_t tapCount() const;
  /// Leaves out those that meet only padding.
  void forEachTap(llvm::function_ref<void(const Tap &)> visit) const;

  std::int64_t batch;
  llvm::SmallVector<WindowAxis, 3> axes;
};

} // namespace tftidy::backend
