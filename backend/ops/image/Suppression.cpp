// Of boxes that overlap, the one with the best score stays
// (kernels/image/non_max_suppression_op.cc).

#include "backend/ops/Operands.h"
#include "backend/ops/host/Elements.h"

#include <cmath>
#include <queue>

namespace tftidy::backend {
namespace {

using Floats = std::vector<float>;

Floats floatsOf(const Tensor &tensor) {
  std::vector<double> numbers = tensor.numbers();
  return {numbers.begin(), numbers.end()};
}

/// The intersection over the union. A box is any two opposite corners.
float overlapOf(const float *a, const float *b) {
  float areaA = 1;
  float areaB = 1;
  float shared = 1;
  for (int axis : {0, 1}) {
    auto [startA, endA] = std::minmax(a[axis], a[axis + 2]);
    auto [startB, endB] = std::minmax(b[axis], b[axis + 2]);
    areaA *= endA - startA;
    areaB *= endB - startB;
    shared *= std::max(std::min(endA, endB) - std::max(startA, startB), 0.F);
  }
  return areaA <= 0 || areaB <= 0 ? 0 : shared / (areaA + areaB - shared);
}

struct Candidate {
  /// The better is the greater, and of equal scores the first is better.
  bool operator<(const Candidate &other) const {
    return std::tie(score, other.box) < std::tie(other.score, box);
  }

  float score;
  std::int64_t box;
  std::size_t seenCount = 0; ///< How many of the chosen it has been compared with.
};

struct Suppression {
  std::vector<Candidate>
  choose(llvm::ArrayRef<float> scores,
         llvm::function_ref<float(std::int64_t, std::int64_t)> overlap) const {
    std::priority_queue<Candidate> candidates;
    for (std::int64_t box = 0; box < std::ssize(scores); ++box)
      if (scores[box] > leastScore)
        candidates.push({scores[box], box});
    std::vector<Candidate> chosen;
    while (std::ssize(chosen) < most && !candidates.empty()) {
      Candidate next = candidates.top();
      candidates.pop();
      float before = next.score;
      bool isOut = false;
      for (std::size_t k = chosen.size(); k > next.seenCount && !isOut; --k) {
        float shared = overlap(next.box, chosen[k - 1].box);
        if (sigma > 0)
          next.score *= std::exp(-0.5F / sigma * shared * shared);
        isOut = sigma > 0 ? next.score <= leastScore : shared > mostOverlap;
      }
      next.seenCount = chosen.size();
      if (isOut || std::isnan(next.score))
        continue;
      if (next.score == before)
        chosen.push_back(next);
      else
        candidates.push(next);
    }
    return chosen;
  }

  std::int64_t most;
  float mostOverlap;
  float leastScore;
  /// If it is above 0, an overlap lowers a score in place of ending it.
  float sigma = 0;
};

float scalarOr(const OpKernelContext &op, int index, float otherwise) {
  return op.inputCount() > index ? static_cast<float>(scalarInput(op, index).onlyNumber())
                                 : otherwise;
}

void suppress(OpKernelContext &op) {
  bool hasOverlaps = op.node.is(ops::NonMaxSuppressionWithOverlaps);
  std::int64_t count = op.input(0).size(0);
  requireShape(op.input(0), {count, hasOverlaps ? count : 4}, "input 0");
  requireShape(op.input(1), {count}, "the scores");
  Suppression suppression{
      scalarInput(op, 2).onlyInt(),
      scalarOr(op, 3, op.has("iou_threshold") ? op.floatAttribute("iou_threshold") : 0),
      scalarOr(op, 4, std::numeric_limits<float>::lowest()), scalarOr(op, 5, 0)};
  require(suppression.most >= 0 && suppression.sigma >= 0,
          "the size of the result or the sigma is negative");
  require(hasOverlaps || (suppression.mostOverlap >= 0 && suppression.mostOverlap <= 1),
          "the threshold of overlap must be from 0 to 1");
  Floats given = floatsOf(op.input(0));
  std::vector<Candidate> chosen =
      suppression.choose(floatsOf(op.input(1)), [&](std::int64_t a, std::int64_t b) {
        return hasOverlaps ? given[(a * count) + b] : overlapOf(&given[4 * a], &given[4 * b]);
      });
  if (op.outputCount() > 1)
    op.setOutput(op.outputCount() - 1, Tensor::ofInt(DType::I32, std::ssize(chosen)));
  if (op.flag("pad_to_max_output_size")) {
    requireRoom(op.machine, suppression.most, sizeof(Candidate));
    chosen.resize(suppression.most);
  }
  op.setOutput(
      Tensor::ofInts(DType::I32, llvm::map_to_vector(chosen, std::mem_fn(&Candidate::box))));
  if (op.outputCount() > 2)
    op.allocateOutput(1, {std::ssize(chosen)})
        .setNumbers(llvm::map_to_vector(
            chosen, [](const Candidate &each) -> double { return each.score; }));
}

/// Each class of each image on its own, and then the best of all classes.
void suppressByClass(OpKernelContext &op) {
  requireRank(op.input(1), 3, "the scores");
  const Shape &shape = op.input(1).shape();
  auto [batch, count, classes] = std::tuple(shape[0], shape[1], shape[2]);
  std::int64_t kinds = op.input(0).size(2) == 1 ? 1 : classes;
  requireShape(op.input(0), {batch, count, kinds, 4}, "the boxes");
  Suppression suppression{scalarInput(op, 2).onlyInt(), scalarOr(op, 4, 0), scalarOr(op, 5, 0)};
  std::int64_t width = scalarInput(op, 3).onlyInt();
  require(suppression.most > 0 && width > 0, "the sizes of the result must be above 0");
  require(suppression.mostOverlap >= 0 && suppression.mostOverlap <= 1,
          "the threshold of overlap must be from 0 to 1");
  if (op.flag("pad_per_class"))
    width = std::min(width, Shape{suppression.most, classes}.count());
  requireRoom(op.machine, Shape{batch, width}.count(), 6 * sizeof(double));

  Floats boxes = floatsOf(op.input(0));
  Floats allScores = floatsOf(op.input(1));
  std::vector<double> results[3];
  std::vector<std::int64_t> counts;
  for (std::int64_t image = 0; image < batch; ++image) {
    auto cornersOf = [&](std::int64_t box, std::int64_t label) {
      return &boxes[4 * ((((image * count) + box) * kinds) + (label % kinds))];
    };
    std::vector<std::pair<Candidate, std::int64_t>> found;
    for (std::int64_t label = 0; label < classes; ++label) {
      Floats scores(count);
      for (auto [box, score] : llvm::enumerate(scores))
        score = allScores[(((image * count) + box) * classes) + label];
      for (const Candidate &each : suppression.choose(scores, [&](std::int64_t a, std::int64_t b) {
             return overlapOf(cornersOf(a, label), cornersOf(b, label));
           }))
        found.emplace_back(each, label);
    }
    llvm::stable_sort(found,
                      [](const auto &a, const auto &b) { return a.first.score > b.first.score; });
    found.resize(counts.emplace_back(std::min(std::ssize(found), width)));
    for (const auto &[each, label] : found) {
      for (float edge : llvm::ArrayRef(cornersOf(each.box, label), 4))
        results[0].push_back(op.flag("clip_boxes") ? std::clamp(edge, 0.F, 1.F) : edge);
      results[1].push_back(each.score);
      results[2].push_back(label);
    }
    for (int k = 0; k < 3; ++k)
      results[k].resize((image + 1) * width * (k == 0 ? 4 : 1));
  }
  for (int k = 0; k < 3; ++k)
    op.allocateOutput(k, k == 0 ? Shape{batch, width, 4} : Shape{batch, width})
        .setNumbers(results[k]);
  op.setOutput(3, Tensor::ofInts(DType::I32, counts));
}

} // namespace

void addSuppressionOps(OpLibrary &ops) {
  ops.add("NonMaxSuppression NonMaxSuppressionV2 NonMaxSuppressionV3 NonMaxSuppressionV4 "
          "NonMaxSuppressionV5 NonMaxSuppressionWithOverlaps",
          suppress);
  ops.add("CombinedNonMaxSuppression", suppressByClass);
}

} // namespace tftidy::backend
