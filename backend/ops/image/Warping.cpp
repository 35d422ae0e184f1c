// Ops that sample images at points. The host finds the pixels and their weights, and the device
// gathers and blends them.

#include "backend/ops/Operands.h"
#include "backend/ops/host/Elements.h"

#include <cmath>

namespace tftidy::backend {
namespace {

using S = Scalar;

/// For each point of a result, up to four pixels of a batch of images.
class Samples {
public:
  Samples(OpKernelContext &op, const Shape &images, const Shape &points, bool isBilinear)
      : op(op), images(images), points(points),
        dtype(op.outputType() == DType::F64 ? DType::F64 : DType::F32),
        corners(isBilinear ? 4 : 1) {
    require(images.rank() == 4 && images[1] > 0 && images[2] > 0,
            "images cannot have the shape {0}", images);
    requireRoom(op.machine, points.count(),
                corners.size() * (sizeof(std::int64_t) + sizeof(double)));
  }

  /// Adds a corner of the present point. One outside the image has the fill value.
  void add(int corner, std::int64_t image, float y, float x, float weight) {
    bool isInside = y >= 0 && y < images[1] && x >= 0 && x < images[2];
    corners[corner].pixels.push_back(
        isInside ? (((image * images[1]) + static_cast<std::int64_t>(y)) * images[2]) +
                       static_cast<std::int64_t>(x)
                 : images.before(3).count());
    corners[corner].weights.push_back(weight);
  }

  /// Adds a whole point.
  void addPoint(std::int64_t image, float y, float x) {
    if (corners.size() == 1)
      return add(0, image, std::round(y), std::round(x), 1);
    float down = y - std::floor(y);
    float right = x - std::floor(x);
    for (int corner = 0; corner < 4; ++corner)
      add(corner, image, corner / 2 == 0 ? std::floor(y) : std::ceil(y),
          corner % 2 == 0 ? std::floor(x) : std::ceil(x),
          (corner / 2 == 0 ? 1 - down : down) * (corner % 2 == 0 ? 1 - right : right));
  }

  void addFilledPoint() { addPoint(0, -1, -1); }

  /// A matrix, with a row for each point.
  Tensor blend(const Tensor &source, double fill) const {
    Tensor pixels = withSpareRow(op.machine, op.machine.cast(asMatrix(source, 3), dtype));
    op.machine.copy(pixels.row(pixels.size(0) - 1), StridedView::number(dtype, fill));
    Tensor result = op.machine.filled(dtype, {points.count(), images[3]}, 0);
    for (const Corner &corner : corners)
      op.machine.map(addWeighted,
                     {gatherRows(op.machine, pixels, Tensor::ofInts(DType::I64, corner.pixels)),
                      weightsOf(corner)},
                     {result});
    return result;
  }

  void setBlended(const Tensor &source, double fill) const {
    op.setOutput(
        op.machine.cast(blend(source, fill), op.outputType()).reshaped(points + Shape{images[3]}));
  }

  /// The gradient of the images, from that of the result.
  void setScattered(const Tensor &gradient) const {
    requireShape(gradient, points + Shape{images[3]}, "the gradient");
    std::int64_t count = images.before(3).count();
    Tensor pixels = op.machine.filled(dtype, {count + 1, images[3]}, 0);
    for (const Corner &corner : corners)
      op.machine.mapIndexed(addWeighted,
                            Tensor::ofInts(DType::I64, {points.count(), 1}, corner.pixels),
                            {asMatrix(gradient, 3), weightsOf(corner)},
                            StridedView(pixels).indexed(0, points.count()));
    op.setOutput(op.machine.cast(pixels.rows(0, count), op.outputType()).reshaped(images));
  }

private:
  struct Corner {
    std::vector<std::int64_t> pixels;
    std::vector<double> weights;
  };

  static constexpr auto addWeighted = [](S x, S weight, S sum) {
    return sum + (x.to(weight.dtype()) * weight);
  };

  Tensor weightsOf(const Corner &corner) const {
    Tensor weights = op.allocate(dtype, {points.count(), 1});
    weights.setNumbers(corner.weights);
    return weights;
  }

  OpKernelContext &op;
  Shape images;
  Shape points;
  DType dtype;
  std::vector<Corner> corners;
};

/// Where the points of crops are. A box is its top, left, bottom and right, as shares of the image.
struct Crops {
  /// The boxes are input `first`, and their images the next.
  Crops(const OpKernelContext &op, int first, const Shape &images, const Shape &size)
      : images(images), edges(op.input(first).numbers()),
        shape(Shape{std::ssize(edges) / 4} + size) {
    require(images.rank() == 4, "images cannot have the shape {0}", images);
    require(size.rank() == 2 && size[0] > 0 && size[1] > 0, "a crop cannot have the size {0}",
            size);
    if (!edges.empty() || op.input(first + 1).count() > 0) {
      requireShape(op.input(first), {-1, 4}, "the boxes");
      requireShape(op.input(first + 1), {shape[0]}, "the images of the boxes");
    }
    require(llvm::all_of(edges, [](double edge) { return std::isfinite(edge); }),
            "a box is not finite");
    owners = checkedIndices(op.input(first + 1), images[0]).ints();
  }

  /// How far along its box a point is, on axis 1 or 2.
  float share(const Shape &point, int axis) const {
    return shape[axis] > 1 ? static_cast<float>(point[axis]) / (shape[axis] - 1) : 0.5F;
  }

  float place(const Shape &point, int axis) const {
    auto start = static_cast<float>(edges[(4 * point[0]) + axis - 1]);
    auto end = static_cast<float>(edges[(4 * point[0]) + axis + 1]);
    std::int64_t last = images[axis] - 1;
    return shape[axis] > 1
               ? (start * last) + (point[axis] * ((end - start) * last / (shape[axis] - 1)))
               : 0.5F * (start + end) * last;
  }

  /// `add` is given each point that is inside its image: the image, the row and the column.
  Samples sample(OpKernelContext &op, bool isBilinear,
                 llvm::function_ref<void(Samples &, std::int64_t, float, float)> add) const {
    Samples samples(op, images, shape, isBilinear);
    for (std::int64_t index = 0, count = shape.count(); index < count; ++index) {
      Shape point = coordinatesOf(index, shape);
      float y = place(point, 1);
      float x = place(point, 2);
      if (y >= 0 && y <= images[1] - 1 && x >= 0 && x <= images[2] - 1)
        add(samples, owners[point[0]], y, x);
      else
        samples.addFilledPoint();
    }
    return samples;
  }

  Samples sample(OpKernelContext &op) const {
    return sample(op, op.stringAttribute("method") != "nearest", std::mem_fn(&Samples::addPoint));
  }

  Shape images;
  std::vector<double> edges;
  Shape shape;
  std::vector<std::int64_t> owners;
};

Shape sizeOfCrops(const Tensor &gradient) {
  requireRank(gradient, 4, "the gradient");
  return {gradient.size(1), gradient.size(2)};
}

void cropGradientOfBoxes(OpKernelContext &op) {
  Crops crops(op, 2, op.input(1).shape(), sizeOfCrops(op.input(0)));
  requireShape(op.input(0), crops.shape + Shape{crops.images[3]}, "the gradient");
  std::vector<double> gradients(crops.edges.size());
  for (int axis : {1, 2}) {
    // The slope of the image along the axis is the difference of two blends along the other.
    Samples slopes = crops.sample(
        op, /*isBilinear=*/true, [&](Samples &samples, std::int64_t image, float y, float x) {
          float across = axis == 1 ? x - std::floor(x) : y - std::floor(y);
          for (int corner = 0; corner < 4; ++corner) {
            bool isFar[] = {corner / 2 == 1, corner % 2 == 1};
            samples.add(corner, image, isFar[0] ? std::ceil(y) : std::floor(y),
                        isFar[1] ? std::ceil(x) : std::floor(x),
                        (isFar[axis - 1] ? 1 : -1) * (isFar[2 - axis] ? across : 1 - across));
          }
        });
    Tensor moves = op.machine.reduce(DType::F32, {crops.shape.count(), 1}, Reducer::Sum,
                                     [](S a, S b) { return a * b; },
                                     {slopes.blend(op.input(1), 0), asMatrix(op.input(0), 3)});
    for (auto [index, move] : llvm::enumerate(moves.numbers())) {
      Shape point = coordinatesOf(index, crops.shape);
      gradients[(4 * point[0]) + axis - 1] +=
          move * (crops.images[axis] - 1) * (1 - crops.share(point, axis));
      gradients[(4 * point[0]) + axis + 1] +=
          move * (crops.images[axis] - 1) * crops.share(point, axis);
    }
  }
  op.allocateOutput(0, {crops.shape[0], 4}).setNumbers(gradients);
}

/// The place inside an axis of `size` that stands for one that may be outside it.
float fold(llvm::StringRef mode, float place, std::int64_t size) {
  if (mode == "CONSTANT" || !std::isfinite(place))
    return place;
  auto last = static_cast<float>(size - 1);
  if (mode != "NEAREST" && size > 1 && (place < 0 || place > last)) {
    float period = mode == "WRAP" ? last : 2 * size;
    if (mode == "WRAP") {
      place = place < 0 ? place + (size * (std::trunc(-place / period) + 1))
                        : place - (size * std::trunc(place / period));
    } else if (place < 0) {
      place += period * std::trunc(-place / period);
      place = place < -size ? place + period : -place - 1;
    } else {
      place -= period * std::trunc(place / period);
      place = place >= size ? period - place - 1 : place;
    }
  }
  return std::clamp<float>(place, 0, last);
}

void projectiveTransform(OpKernelContext &op) {
  const Tensor &images = op.input(0);
  requireRank(images, 4, "the images");
  requireShape(op.input(1), {op.input(1).size(0) == 1 ? 1 : images.size(0), 8}, "the transforms");
  requireShape(op.input(2), {2}, "the size");
  Shape shape = Shape{images.size(0)} + op.intsInput(2);
  require(shape[1] > 0 && shape[2] > 0, "the size must be above 0");
  llvm::StringRef method = op.stringAttribute("interpolation");
  llvm::StringRef mode = op.stringAttribute("fill_mode");
  require(llvm::is_contained({"NEAREST", "BILINEAR"}, method) &&
              llvm::is_contained({"CONSTANT", "NEAREST", "REFLECT", "WRAP"}, mode),
          "there is no interpolation {0}, or no fill mode {1}", quote(method), quote(mode));
  std::vector<double> given = op.input(1).numbers();
  std::vector<float> transforms(given.begin(), given.end());
  Samples samples(op, images.shape(), shape, method == "BILINEAR");
  for (std::int64_t index = 0, count = shape.count(); index < count; ++index) {
    Shape point = coordinatesOf(index, shape);
    const float *t = &transforms[8 * point[0] % transforms.size()];
    float depth = (t[6] * point[2]) + (t[7] * point[1]) + 1;
    float x = fold(mode, ((t[0] * point[2]) + (t[1] * point[1]) + t[2]) / depth, images.size(2));
    float y = fold(mode, ((t[3] * point[2]) + (t[4] * point[1]) + t[5]) / depth, images.size(1));
    if (std::isfinite(x) && std::isfinite(y))
      samples.addPoint(point[0], y, x);
    else
      samples.addFilledPoint();
  }
  samples.setBlended(images, op.inputCount() > 3 ? scalarInput(op, 3).onlyNumber() : 0);
}

/// Where a glimpse begins on an axis of `size`, by kernels/eigen_attention.h.
float startOfGlimpse(const OpKernelContext &op, float offset, std::int64_t size,
                     std::int64_t length) {
  bool isFirstForm = op.node.is(ops::ExtractGlimpse);
  bool isNormalized = op.flag("normalized");
  bool isCentred = op.flag("centered");
  offset *= isNormalized ? size : 1;
  if (isCentred)
    offset = (isFirstForm || isNormalized ? offset / 2 : offset) + (size / 2.F);
  return std::trunc(isFirstForm || (isNormalized && isCentred) ? offset - (length / 2.F) : offset);
}

void extractGlimpses(OpKernelContext &op) {
  const Tensor &images = op.input(0);
  requireRank(images, 4, "the images");
  requireShape(op.input(1), {2}, "the size");
  requireShape(op.input(2), {images.size(0), 2}, "the offsets");
  Shape shape = Shape{images.size(0)} + op.intsInput(1);
  if (shape.count() == 0)
    return op.setOutput(op.allocate(op.outputType(), shape + Shape{images.size(3)}));
  bool hasNoise = op.flag("uniform_noise") || op.stringAttribute("noise") != "zero";
  std::vector<double> offsets = op.input(2).numbers();
  Samples samples(op, images.shape(), shape, /*isBilinear=*/false);
  for (std::int64_t index = 0, count = shape.count(); index < count; ++index) {
    Shape point = coordinatesOf(index, shape);
    auto place = [&](int axis) {
      float at = point[axis] + startOfGlimpse(op, offsets[(2 * point[0]) + axis - 1],
                                              images.size(axis), shape[axis]);
      if (hasNoise && (at < 0 || at >= images.size(axis)))
        unsupported("it fills what is outside the image with noise");
      return at;
    };
    samples.addPoint(point[0], place(1), place(2));
  }
  samples.setBlended(images, 0);
}

} // namespace

void addWarpingOps(OpLibrary &ops) {
  ops.add("CropAndResize", [](OpKernelContext &op) {
    Crops(op, 1, op.input(0).shape(), op.intsInput(3))
        .sample(op)
        .setBlended(op.input(0), op.floatAttribute("extrapolation_value"));
  });
  ops.add("CropAndResizeGradImage", [](OpKernelContext &op) {
    Crops(op, 1, op.intsInput(3), sizeOfCrops(op.input(0))).sample(op).setScattered(op.input(0));
  });
  ops.add("CropAndResizeGradBoxes", cropGradientOfBoxes);
  ops.add("ImageProjectiveTransformV2 ImageProjectiveTransformV3", projectiveTransform);
  ops.add("ExtractGlimpse ExtractGlimpseV2", extractGlimpses);
}

} // namespace tftidy::backend
