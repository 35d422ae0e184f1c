// Distributions that draw again until a candidate is accepted. Each result has its own stretch of
// the generator's counter, as in TensorFlow, so the stateless ops give its numbers.

#include "backend/ops/Operands.h"
#include "backend/ops/math/Philox.h"

#include <cmath>

namespace tftidy::backend {
namespace {

constexpr std::uint64_t blocksForEach = 256;

void truncatedNormal(OpKernelContext &op) {
  Tensor result = op.allocateOutput(0, op.intsInput(0));
  Philox generator = Philox::of(op);
  bool isWide = result.dtype() == DType::F64;
  std::vector<double> numbers;
  std::size_t group = isWide ? 2 : 4;
  for (std::int64_t first = 0; first < result.count(); first += group) {
    PhiloxStream random(generator.skipped(first * blocksForEach / 4));
    while (numbers.size() < first + group) {
      auto add = [&](auto candidates) {
        for (double candidate : candidates)
          if (std::abs(candidate) < 2 && numbers.size() < first + group)
            numbers.push_back(candidate);
      };
      isWide ? add(random.nextNormalDoubles()) : add(random.nextNormalFloats());
    }
  }
  result.setNumbers(llvm::ArrayRef(numbers).take_front(result.count()));
}

/// By the method of Marsaglia and Tsang.
double drawGamma(PhiloxStream random, double alpha) {
  Pairs uniforms;
  Pairs normals;
  if (std::isnan(alpha) || alpha <= 0)
    return std::numeric_limits<double>::quiet_NaN();
  if (std::abs(alpha - 1) < std::numeric_limits<double>::epsilon())
    return -std::log1p(-uniforms.nextUniform(random));
  double d = alpha + (alpha < 1 ? 2.0 / 3 : -1.0 / 3);
  while (std::isfinite(d)) {
    double x = normals.next([&] { return random.nextNormalDoubles(); });
    double v = std::pow(1 + (x / (3 * std::sqrt(d))), 3);
    if (v <= 0)
      continue;
    double u = uniforms.nextUniform(random);
    if (u < 1 - (0.0331 * std::pow(x, 4)) ||
        std::log(u) < (x * x / 2) + (d * (1 - v + std::log(v))))
      return d * v * (alpha < 1 ? std::pow(uniforms.nextUniform(random), 1 / alpha) : 1);
  }
  return d;
}

/// By Knuth's product for a small rate, and else by Hörmann's transformed rejection.
double drawPoisson(PhiloxStream random, double rate) {
  Pairs uniforms;
  if (!std::isfinite(rate))
    return rate;
  if (rate < 10) {
    double count = 0;
    for (double product = uniforms.nextUniform(random); product > std::exp(-rate); ++count)
      product *= uniforms.nextUniform(random);
    return count;
  }
  double b = 0.931 + (2.53 * std::sqrt(rate));
  double a = -0.059 + (0.02483 * b);
  while (true) {
    double u = uniforms.nextUniform(random) - 0.5;
    double v = uniforms.nextUniform(random);
    double margin = 0.5 - std::abs(u);
    double k = std::floor((((2 * a / margin) + b) * u) + rate + 0.43);
    if (margin >= 0.07 && v <= 0.9277 - (3.6224 / (b - 2)))
      return k;
    if (k < 0 || (margin < 0.013 && v > margin))
      continue;
    if (std::log(v * (1.1239 + (1.1328 / (b - 3.4))) / ((a / (margin * margin)) + b)) <=
        (k * std::log(rate)) - rate - std::lgamma(k + 1))
      return k;
  }
}

/// The last input has a parameter for each element of the last axes of the result.
OpFunction distribution(double (*sample)(PhiloxStream, double)) {
  return [sample](OpKernelContext &op) {
    const Tensor &given = op.input(op.inputCount() - 1);
    Shape shape = op.intsInput(0) + (op.node.op->isStateful ? given.shape() : Shape());
    require(shape.rank() >= given.rank() &&
                shape.from(shape.rank() - given.rank()) == given.shape(),
            "the shape {0} must end in that of {1}", shape, given);
    Tensor result = op.allocateOutput(0, shape);
    Philox generator = Philox::of(op);
    std::vector<double> parameters = given.numbers();
    std::vector<double> numbers(result.count());
    for (auto [index, number] : llvm::enumerate(numbers)) {
      std::size_t which = index % parameters.size();
      std::size_t turn =
          (which * (numbers.size() / parameters.size())) + (index / parameters.size());
      number = sample(PhiloxStream(generator.skipped(turn * blocksForEach)), parameters[which]);
    }
    result.setNumbers(numbers);
  };
}

/// In pixels, without its last row and column.
struct Rectangle {
  std::int64_t top, left, bottom, right;

  float area() const {
    return static_cast<float>(std::max<std::int64_t>(bottom - top, 0) *
                              std::max<std::int64_t>(right - left, 0));
  }
  bool covers(const Rectangle &other, float share) const {
    Rectangle both{std::max(top, other.top), std::max(left, other.left),
                   std::min(bottom, other.bottom), std::min(right, other.right)};
    return area() >= 1 && other.area() >= 1 && both.area() / other.area() >= share;
  }
};

std::optional<Rectangle> drawCrop(PhiloxStream &random, const Rectangle &image,
                                  llvm::ArrayRef<double> areas, float aspect) {
  float least = static_cast<float>(areas[0]) * image.right * image.bottom;
  float most = static_cast<float>(areas[1]) * image.right * image.bottom;
  auto widthAt = [&](std::int64_t height) { return std::lrint(height * aspect); };
  std::int64_t tallest = std::lrint(std::sqrt(most / aspect));
  if (widthAt(tallest) > image.right) {
    tallest = static_cast<std::int64_t>((image.right + 0.5 - 1e-7) / aspect);
    tallest -= widthAt(tallest) > image.right;
  }
  tallest = std::min(tallest, image.bottom);
  std::int64_t height = std::min<std::int64_t>(std::lrint(std::sqrt(least / aspect)), tallest);
  if (height < tallest)
    height += random.next() % (tallest - height + 1);
  // Rounding may have put the area just outside its range.
  auto area = [&] { return static_cast<float>(height * widthAt(height)); };
  height += area() < least;
  height -= area() > most;
  std::int64_t width = widthAt(height);
  if (area() < least || area() > most || width > image.right || height > image.bottom ||
      width <= 0 || height <= 0)
    return std::nullopt;
  std::int64_t top = height < image.bottom ? random.next() % (image.bottom - height) : 0;
  std::int64_t left = width < image.right ? random.next() % (image.right - width) : 0;
  return Rectangle{top, left, top + height, left + width};
}

std::vector<Rectangle> objectsIn(const OpKernelContext &op, const Rectangle &image) {
  requireShape(op.input(1), {-1, -1, 4}, "the boxes");
  std::vector<double> edges = op.input(1).numbers();
  require(llvm::all_of(edges, [](double edge) { return edge >= 0 && edge <= 1; }),
          "the edges of the boxes must be from 0 to 1");
  auto pixel = [&](std::size_t k) -> std::int64_t {
    return static_cast<float>(edges[k]) * (k % 2 == 0 ? image.bottom : image.right);
  };
  std::vector<Rectangle> objects;
  for (std::size_t k = 0; k < edges.size(); k += 4)
    objects.push_back({pixel(k), pixel(k + 1), pixel(k + 2), pixel(k + 3)});
  require(!objects.empty() || op.flag("use_image_if_no_bounding_boxes"), "there are no boxes");
  return objects.empty() ? std::vector{image} : objects;
}

void sampleDistortedBox(OpKernelContext &op) {
  requireShape(op.input(0), {3}, "the size of the image");
  Shape size = op.intsInput(0);
  require(size[0] > 0 && size[1] > 0 && std::max(size[0], size[1]) <= INT32_MAX,
          "an image cannot have the size {0}", size);
  Rectangle image{0, 0, size[0], size[1]};
  std::vector<Rectangle> objects = objectsIn(op, image);
  double share = op.inputCount() > 2 ? scalarInput(op, 2).onlyNumber()
                                     : op.floatAttribute("min_object_covered");
  std::vector<double> aspects = op.floatsAttribute("aspect_ratio_range");
  std::vector<double> areas = op.floatsAttribute("area_range");
  require(aspects.size() == 2 && areas.size() == 2 && share >= 0 &&
              std::min({aspects[0], aspects[1], areas[0], areas[1]}) > 0 &&
              std::max(areas[0], areas[1]) <= 1,
          "its ranges of aspects, areas or cover are not valid");

  PhiloxStream random(Philox::of(op));
  Rectangle chosen = image;
  for (std::int64_t tries = op.intAttribute("max_attempts"); tries > 0; --tries) {
    float aspect = (random.nextFloat() * static_cast<float>(aspects[1] - aspects[0])) +
                   static_cast<float>(aspects[0]);
    std::optional<Rectangle> crop = drawCrop(random, image, areas, aspect);
    if (crop &&
        llvm::any_of(objects, [&](const Rectangle &each) { return crop->covers(each, share); })) {
      chosen = *crop;
      break;
    }
  }
  setInts(op, 0, {chosen.top, chosen.left, 0});
  setInts(op, 1, {chosen.bottom - chosen.top, chosen.right - chosen.left, -1});
  auto height = static_cast<double>(image.bottom);
  auto width = static_cast<double>(image.right);
  op.allocateOutput(2, {1, 1, 4})
      .setNumbers(
          {chosen.top / height, chosen.left / width, chosen.bottom / height, chosen.right / width});
}

} // namespace

void addRejectionSamplingOps(OpLibrary &ops) {
  ops.add("StatelessTruncatedNormal StatelessTruncatedNormalV2", truncatedNormal);
  ops.add("RandomGamma StatelessRandomGammaV2 StatelessRandomGammaV3", distribution(drawGamma));
  ops.add("RandomPoissonV2 StatelessRandomPoisson", distribution(drawPoisson));
  ops.add("SampleDistortedBoundingBox SampleDistortedBoundingBoxV2 "
          "StatelessSampleDistortedBoundingBox",
          sampleDistortedBox);
}

} // namespace tftidy::backend
