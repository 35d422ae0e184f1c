// From the logits of a CTC model to sequences of labels, and how far those are from the truth.

#include "backend/ops/Families.h"
#include "backend/ops/host/LogSum.h"
#include "backend/ops/host/SparseLists.h"
#include "backend/ops/host/SparseTensor.h"

#include "llvm/ADT/edit_distance.h"

#include <cmath>
#include <numeric>

namespace tftidy::backend {
namespace {

using Labels = std::vector<std::int64_t>;

struct Path {
  Labels labels;
  double score;
};

/// `decode` is given the logits of one example, a row for each time, and gives `count` paths.
void decodeEach(
    OpKernelContext &op, int count,
    llvm::function_ref<std::vector<Path>(llvm::ArrayRef<llvm::ArrayRef<double>>)> decode) {
  const Tensor &input = op.input(0);
  requireRank(input, 3, "the logits");
  require(input.size(0) > 0 && input.size(2) > 0, "it has no logits");
  std::int64_t batch = input.size(1);
  requireShape(op.input(1), {batch}, "the lengths");
  std::vector<double> logits = input.numbers();
  std::vector<SparseLists> decoded(count, SparseLists(op.machine, DType::I64));
  std::vector<double> scores;
  for (auto [example, length] : llvm::enumerate(op.input(1).ints())) {
    requireIndex(length, input.size(0) + 1);
    std::vector<llvm::ArrayRef<double>> rows;
    rows.reserve(length);
    for (std::int64_t t = 0; t < length; ++t)
      rows.push_back(
          llvm::ArrayRef(logits).slice(((t * batch) + example) * input.size(2), input.size(2)));
    for (auto [lists, path] : llvm::zip_equal(decoded, decode(rows))) {
      for (std::int64_t label : path.labels)
        lists.values.addNumber(label);
      lists.endList(example);
      scores.push_back(path.score);
    }
  }
  for (auto [index, lists] : llvm::enumerate(decoded))
    lists.setOutputs(op, {batch}, index, count);
  op.allocateOutput(3 * count, {batch, count}).setNumbers(scores);
}

void decodeGreedily(OpKernelContext &op) {
  std::int64_t classes = op.input(0).size(-1);
  std::int64_t blank = op.intAttribute("blank_index");
  blank += blank < 0 ? classes : 0;
  requireIndex(blank, classes);
  decodeEach(op, 1, [&](llvm::ArrayRef<llvm::ArrayRef<double>> rows) {
    Path path{{}, 0};
    std::int64_t previous = blank;
    for (llvm::ArrayRef<double> row : rows) {
      std::int64_t best = llvm::max_element(row) - row.begin();
      path.score -= row[best];
      if (best != blank && (best != previous || !op.flag("merge_repeated")))
        path.labels.push_back(best);
      previous = best;
    }
    return std::vector{path};
  });
}

/// A sequence of labels, and how probable it is with a blank last, and with its last label last.
struct Prefix {
  double total() const { return logSum(onBlank, onLabel); }

  Labels labels;
  double onBlank = impossible;
  double onLabel = impossible;
};

/// The best `width` prefixes one step later, the best first. The last class is the blank.
std::vector<Prefix> advance(llvm::ArrayRef<Prefix> beam, llvm::ArrayRef<double> logits,
                            std::size_t width) {
  double norm = std::accumulate(logits.begin(), logits.end(), impossible, logSum);
  std::vector<Prefix> next;
  std::map<Labels, std::size_t> places;
  for (const Prefix &prefix : beam) {
    places[prefix.labels] = next.size();
    next.push_back({prefix.labels, prefix.total() + logits.back() - norm,
                    prefix.labels.empty() ? impossible
                                          : prefix.onLabel + logits[prefix.labels.back()] - norm});
  }
  for (const Prefix &prefix : beam)
    for (auto [label, logit] : llvm::enumerate(logits.drop_back())) {
      bool repeats = !prefix.labels.empty() && std::cmp_equal(prefix.labels.back(), label);
      Prefix longer{prefix.labels, impossible,
                    (repeats ? prefix.onBlank : prefix.total()) + logit - norm};
      longer.labels.push_back(label);
      if (auto known = places.find(longer.labels); known != places.end())
        next[known->second].onLabel = logSum(next[known->second].onLabel, longer.onLabel);
      else if (longer.onLabel > impossible)
        next.push_back(std::move(longer));
    }
  std::ranges::stable_sort(next, std::greater(), [](const Prefix &prefix) {
    return std::fmax(prefix.total(), impossible);
  });
  next.resize(std::min(next.size(), width));
  return next;
}

void searchBeam(OpKernelContext &op) {
  int count = op.outputCount() / 3;
  std::int64_t width = op.intAttribute("beam_width");
  require(count > 0 && count <= width, "it wants more paths than the beam is wide");
  decodeEach(op, count, [&](llvm::ArrayRef<llvm::ArrayRef<double>> rows) {
    std::vector<Prefix> beam = {{.onBlank = 0}};
    for (llvm::ArrayRef<double> row : rows)
      beam = advance(beam, row, width);
    require(std::ssize(beam) >= count, "there are fewer than {0} paths", count);
    std::vector<Path> paths;
    for (Prefix &prefix : llvm::MutableArrayRef(beam).take_front(count)) {
      if (op.flag("merge_repeated"))
        prefix.labels.erase(llvm::unique(prefix.labels), prefix.labels.end());
      paths.push_back({prefix.labels, prefix.total()});
    }
    return paths;
  });
}

void editDistance(OpKernelContext &op) {
  SparseTensor sides[] = {SparseTensor::ofInputs(op, 0), SparseTensor::ofInputs(op, 3)};
  int axes = sides[0].shape.rank() - 1;
  require(axes >= 1 && sides[1].shape.rank() == axes + 1,
          "the sequences must have one rank, of at least 2");
  Shape shape;
  for (int axis = 0; axis < axes; ++axis)
    shape.push_back(std::max(sides[0].shape[axis], sides[1].shape[axis]));
  Tensor result = op.allocateOutput(0, shape);
  std::map<Shape, std::array<std::vector<llvm::StringRef>, 2>> pairs;
  for (int side : {0, 1})
    for (auto [entry, place] : llvm::enumerate(sides[side].places))
      pairs[place.before(axes)][side].push_back(Elements(sides[side].values)[entry]);
  std::vector<double> distances(shape.count());
  for (const auto &[place, pair] : pairs) {
    double distance = llvm::ComputeEditDistance(llvm::ArrayRef(pair[0]), llvm::ArrayRef(pair[1]));
    distances[positionOf(place, shape)] =
        op.flag("normalize") ? distance / pair[1].size() : distance;
  }
  result.setNumbers(distances);
}

} // namespace

void addCtcDecoderOps(OpLibrary &ops) {
  ops.add("CTCGreedyDecoder", decodeGreedily);
  ops.add("CTCBeamSearchDecoder", searchBeam);
  ops.add("EditDistance", editDistance);
}

} // namespace tftidy::backend
