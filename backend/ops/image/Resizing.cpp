// Images are resized one axis at a time. The places and weights come from the host.
#include "backend/ops/Operands.h"

#include <cmath>
#include <numbers>

namespace tftidy::backend {
namespace {

using S = Scalar;

/// For each place along an axis of the resized image: a place of the source, and its share.
struct Term {
  std::vector<std::int64_t> places;
  std::vector<double> weights;
};

/// Collects terms, where each place of the result may have another number of sources.
class Terms {
public:
  Terms(std::int64_t from, std::int64_t to) : from(from), to(to) {}

  /// A source outside the image stands for the nearest edge. `weights` are of those from `first`
  /// on.
  void set(std::int64_t index, std::int64_t first, llvm::ArrayRef<float> weights) {
    if (weights.size() > all.size())
      all.resize(weights.size(), {std::vector<std::int64_t>(to), std::vector<double>(to)});
    for (auto [k, weight] : llvm::enumerate(weights)) {
      all[k].places[index] = std::clamp<std::int64_t>(first + k, 0, from - 1);
      all[k].weights[index] = weight;
    }
  }

  const std::int64_t from;
  const std::int64_t to;
  llvm::SmallVector<Term, 2> all;
};

void normalise(llvm::MutableArrayRef<float> weights) {
  float total = llvm::sum_of(weights);
  if (std::abs(total) >= 1000 * std::numeric_limits<float>::min())
    for (float &weight : weights)
      weight /= total;
}

/// Keys' cubic, whose slope at a distance of 1 is `a`.
float cubic(float x, float a) {
  if (x >= 2)
    return 0;
  return x > 1 ? (((((a * x) - (5 * a)) * x) + (8 * a)) * x) - (4 * a)
               : ((((a + 2) * x) - (a + 3)) * x * x) + 1;
}

void setBicubic(Terms &terms, std::int64_t index, float place, bool hasHalfPixels) {
  // TensorFlow looks the weights up in a table of this size.
  constexpr float steps = 1024;
  float fraction = std::rint((place - std::floor(place)) * steps) / steps;
  auto first = static_cast<std::int64_t>(std::floor(place)) - 1;
  float weights[4];
  for (int k = 0; k < 4; ++k) {
    bool isInside = first + k >= 0 && first + k < terms.from;
    weights[k] = hasHalfPixels && !isInside
                     ? 0
                     : cubic(std::abs(k - 1 - fraction), hasHalfPixels ? -0.5F : -0.75F);
  }
  if (hasHalfPixels)
    normalise(weights);
  terms.set(index, first, weights);
}

void setArea(Terms &terms, std::int64_t index, float scale) {
  float start = index * scale;
  float end = (index + 1) * scale;
  auto first = static_cast<std::int64_t>(start);
  llvm::SmallVector<float> weights;
  for (std::int64_t source = first; source < end; ++source)
    weights.push_back((std::min<float>(source + 1, end) - std::max<float>(source, start)) / scale);
  terms.set(index, first, weights);
}

/// A kernel of ScaleAndTranslate (kernels/image/sampling_kernels.h).
struct SamplingKernel {
  llvm::StringLiteral name;
  float radius;
  float (*weigh)(float distance);
};

template <int Radius>
float lanczos(float x) {
  constexpr float pi = std::numbers::pi_v<float>;
  if (x > Radius)
    return 0;
  return x <= 1e-3F ? 1 : Radius * std::sin(pi * x) * std::sin(pi * x / Radius) / (pi * pi * x * x);
}

float mitchell(float x) {
  if (x >= 2)
    return 0;
  return x >= 1 ? (((((-7.F / 18 * x) + 2) * x) - (10.F / 3)) * x) + (16.F / 9)
                : (((7.F / 6 * x) - 2) * x * x) + (8.F / 9);
}

constexpr SamplingKernel samplingKernels[] = {
    {"lanczos1", 1, lanczos<1>},
    {"lanczos3", 3, lanczos<3>},
    {"lanczos5", 5, lanczos<5>},
    {"gaussian", 1.5, [](float x) { return x >= 1.5F ? 0 : std::exp(-2 * x * x); }},
    {"box", 1, [](float x) { return x == 0.5F ? 0.5F : static_cast<float>(x < 0.5F); }},
    {"triangle", 1, [](float x) { return std::max(1 - x, 0.F); }},
    {"keyscubic", 2, [](float x) { return cubic(x, -0.5F); }},
    {"mitchellcubic", 2, mitchell},
};

void setScaledAndTranslated(const OpKernelContext &op, int axis, Terms &terms) {
  llvm::StringRef name = op.stringAttribute("kernel_type");
  const auto *kernel = llvm::find_if(samplingKernels, [&](const SamplingKernel &each) {
    return name.equals_insensitive(each.name);
  });
  require(kernel != std::end(samplingKernels), "there is no kernel {0}", quote(name));
  requireShape(op.input(2), {2}, "the scale");
  requireShape(op.input(3), {2}, "the translation");
  auto scale = static_cast<float>(op.input(2).numbers()[axis - 1]);
  require(scale > 0, "the scale must be above 0");
  float inverse = 1 / scale;
  float shift = -inverse * static_cast<float>(op.input(3).numbers()[axis - 1]);
  float width = op.flag("antialias") ? std::max(inverse, 1.F) : 1;
  auto inside = [&](float place) -> std::int64_t {
    return std::clamp<float>(place, 0, terms.from - 1);
  };
  for (std::int64_t index = 0; index < terms.to; ++index) {
    float centre = ((index + 0.5F) * inverse) + shift;
    if (std::isnan(centre) || centre < 0 || centre > terms.from)
      continue;
    std::int64_t first = inside(std::ceil(centre - (kernel->radius * width) - 0.5F));
    std::int64_t last = inside(std::floor(centre + (kernel->radius * width) - 0.5F));
    llvm::SmallVector<float> weights;
    for (std::int64_t source = first; source <= last; ++source)
      weights.push_back(kernel->weigh(std::abs((source + 0.5F - centre) / width)));
    normalise(weights);
    terms.set(index, first, weights);
  }
}

bool takesNearest(const OpKernelContext &op) {
  return op.node.is(ops::ResizeNearestNeighbor, ops::ResizeNearestNeighborGrad);
}

llvm::SmallVector<Term, 2> termsFor(const OpKernelContext &op, int axis, std::int64_t from,
                                    std::int64_t to) {
  require(from > 0 && to > 0 && to <= 1 << 24, "images of size {0} cannot be resized to {1}", from,
          to);
  Terms terms(from, to);
  if (op.node.is(ops::ScaleAndTranslate, ops::ScaleAndTranslateGrad)) {
    setScaledAndTranslated(op, axis, terms);
    return std::move(terms.all);
  }
  bool alignsCorners = op.flag("align_corners");
  float shift = op.flag("half_pixel_centers") ? 0.5F : 0;
  require(!alignsCorners || shift == 0, "it aligns both the corners and the centres of pixels");
  float scale = alignsCorners && to > 1 ? static_cast<float>(from - 1) / (to - 1)
                                        : static_cast<float>(from) / to;
  for (std::int64_t index = 0; index < to; ++index) {
    float place = ((index + shift) * scale) - (takesNearest(op) ? 0 : shift);
    float fraction = place - std::floor(place);
    if (takesNearest(op))
      terms.set(index, alignsCorners ? std::round(place) : std::floor(place), 1.F);
    else if (op.node.is(ops::ResizeArea))
      setArea(terms, index, scale);
    else if (op.node.is(ops::ResizeBicubic, ops::ResizeBicubicGrad))
      setBicubic(terms, index, place, shift != 0);
    else
      terms.set(index, std::floor(place), {1 - fraction, fraction});
  }
  return std::move(terms.all);
}

/// A gradient goes the other way: from the resized image's size back to `size`.
Tensor resizeAxis(OpKernelContext &op, const Tensor &images, int axis, std::int64_t size,
                  bool isGradient) {
  DType dtype = op.outputType() == DType::F64 ? DType::F64 : DType::F32;
  std::int64_t resized = isGradient ? images.size(axis) : size;
  llvm::SmallVector<Term, 2> terms =
      termsFor(op, axis, isGradient ? size : images.size(axis), resized);
  Shape along = Shape(4, 1).with(axis, resized);
  if (takesNearest(op) && !isGradient) {
    Tensor result = op.allocate(images.dtype(), images.shape().with(axis, size));
    StridedView places = Tensor::ofInts(DType::I64, along, terms[0].places);
    op.machine.copy(result, StridedView(images).indexed(axis, size), &places);
    return result;
  }
  Tensor result = op.machine.filled(dtype, images.shape().with(axis, size), 0);
  for (const Term &term : terms) {
    Tensor weights = op.allocate(dtype, along);
    weights.setNumbers(term.weights);
    op.machine.mapIndexed(
        [](S x, S weight, S sum) {
          return sum + select(weight == 0, 0, x.to(weight.dtype()) * weight);
        },
        Tensor::ofInts(DType::I64, along, term.places),
        {isGradient ? images : StridedView(images).indexed(axis, resized), weights},
        isGradient ? StridedView(result).indexed(axis, resized) : result);
  }
  return result;
}

void resize(OpKernelContext &op, const Shape &sizes, bool isGradient) {
  requireRank(op.input(0), 4, "the images");
  require(sizes.rank() == 2, "it needs a height and a width");
  Tensor wide = resizeAxis(op, op.input(0), 2, sizes[1], isGradient);
  op.setOutput(op.machine.cast(resizeAxis(op, wide, 1, sizes[0], isGradient), op.outputType()));
}

} // namespace

void addResizingOps(OpLibrary &ops) {
  ops.add("ResizeArea ResizeBicubic ResizeBilinear ResizeNearestNeighbor ScaleAndTranslate",
          [](OpKernelContext &op) { resize(op, op.intsInput(1), false); });
  ops.add("ResizeNearestNeighborGrad",
          [](OpKernelContext &op) { resize(op, op.intsInput(1), true); });
  ops.add("ResizeBicubicGrad ResizeBilinearGrad ScaleAndTranslateGrad", [](OpKernelContext &op) {
    resize(op, {op.input(1).size(1), op.input(1).size(2)}, true);
  });
}

} // namespace tftidy::backend
