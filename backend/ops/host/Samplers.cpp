// Candidate samplers, which choose the classes for a sampled loss.

#include "backend/ops/Families.h"
#include "backend/ops/host/Elements.h"
#include "backend/ops/host/ModelAsset.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Sequence.h"

#include <cfloat>
#include <cmath>
#include <map>
#include <numeric>
#include <random>

namespace tftidy::backend {
namespace {

/// A distribution over the classes from 0 up to `range`.
struct Distribution {
  std::int64_t range;
  /// The class for a number that is uniform in [0, 1).
  llvm::function_ref<double(double)> quantile;
  llvm::function_ref<double(std::int64_t)> probability;
};

const Tensor &trueClasses(const OpKernelContext &op) {
  requireShape(op.input(0), {-1, op.intAttribute("num_true")}, "the true classes");
  return op.input(0);
}

std::int64_t sampleCount(const OpKernelContext &op) {
  std::int64_t wanted = op.intAttribute("num_sampled");
  require(wanted > 0, "`num_sampled` cannot be {0}", wanted);
  requireRoom(op.machine, wanted, 4 * sizeof(std::int64_t));
  return wanted;
}

void sample(OpKernelContext &op, const Distribution &classes) {
  std::int64_t wanted = sampleCount(op);
  bool isUnique = op.flag("unique");
  require(classes.range >= (isUnique ? wanted : 1), "{0} classes are too few for {1} samples",
          classes.range, wanted);

  constexpr std::int64_t mostTriesEach = 10000;
  std::mt19937_64 random(op.seed());
  std::vector<std::int64_t> sampled;
  llvm::DenseSet<std::uint64_t> seen;
  std::int64_t tries = 0;
  for (; std::ssize(sampled) < wanted; ++tries) {
    if (tries == mostTriesEach * wanted)
      failMachine("{0} draws did not give {1} different classes", tries, wanted);
    double place = classes.quantile(std::ldexp(random() >> 11, -53));
    std::int64_t drawn = place < classes.range - 1 ? place : classes.range - 1;
    if (!isUnique || seen.insert(drawn).second)
      sampled.push_back(drawn);
  }
  op.setOutput(Tensor::ofInts(DType::I64, sampled));

  auto expectedCounts = [&](llvm::ArrayRef<std::int64_t> chosen) {
    std::vector<double> counts;
    for (std::int64_t label : chosen) {
      requireIndex(label, classes.range);
      double chance = classes.probability(label);
      counts.push_back(tries == wanted ? chance * wanted
                                       : -std::expm1(tries * std::log1p(-chance)));
    }
    return counts;
  };
  op.allocateOutput(1, trueClasses(op).shape()).setNumbers(expectedCounts(op.input(0).ints()));
  op.allocateOutput(2, {wanted}).setNumbers(expectedCounts(sampled));
}

void sampleUniformly(OpKernelContext &op) {
  std::int64_t range = op.intAttribute("range_max");
  sample(op, {range, [&](double uniform) { return uniform * range; },
              [&](std::int64_t) { return 1.0 / range; }});
}

void sampleLogUniformly(OpKernelContext &op) {
  std::int64_t range = op.intAttribute("range_max");
  double total = std::log1p(range);
  sample(op, {range, [&](double uniform) { return std::expm1(uniform * total); },
              [&](std::int64_t label) { return std::log1p(1 / (label + 1.0)) / total; }});
}

/// The counts of the words: in an attribute, or as the last field of each line of an asset.
std::vector<double> unigrams(const OpKernelContext &op) {
  if (op.stringAttribute("vocab_file").empty())
    return op.floatsAttribute("unigrams");
  std::vector<double> counts;
  auto file = readAsset(op.files(), op.stringAttribute("vocab_file"));
  for (llvm::StringRef line : llvm::split(file->getBuffer(), '\n'))
    if (!line.trim().empty())
      require(llvm::to_float(line.substr(line.rfind(',') + 1).trim(), counts.emplace_back()),
              "a line of the vocabulary does not end in a count");
  return counts;
}

void sampleUnigrams(OpKernelContext &op) {
  if (op.intAttribute("num_shards") != 1)
    unsupported("a sampler cannot have several shards");
  std::int64_t reserved = op.intAttribute("num_reserved_ids");
  requireRoom(op.machine, reserved, 2 * sizeof(double));
  std::vector<double> weights(reserved);
  for (double frequency : unigrams(op))
    weights.push_back(std::pow(frequency, op.floatAttribute("distortion")));
  require(std::ssize(weights) == op.intAttribute("range_max"),
          "there are {0} classes, but `range_max` is {1}", weights.size(),
          op.intAttribute("range_max"));
  std::vector<double> totals(weights.size());
  std::partial_sum(weights.begin(), weights.end(), totals.begin());
  sample(op, {std::ssize(weights),
              [&](double uniform) {
                return llvm::upper_bound(totals, uniform * totals.back()) - totals.begin();
              },
              [&](std::int64_t label) { return weights[label] / totals.back(); }});
}

void sampleAll(OpKernelContext &op) {
  std::int64_t wanted = sampleCount(op);
  op.setOutput(Tensor::ofInts(DType::I64, llvm::to_vector(llvm::seq(wanted))));
  op.setOutput(1, op.machine.filled(DType::F32, trueClasses(op).shape(), 1));
  op.setOutput(2, op.machine.filled(DType::F32, {wanted}, 1));
}

void findAccidentalHits(OpKernelContext &op) {
  requireRank(op.input(1), 1, "the candidates");
  std::map<std::int64_t, std::int64_t> locationOf;
  for (auto [place, label] : llvm::enumerate(op.input(1).ints()))
    locationOf[label] = place;
  std::vector<std::int64_t> rows;
  std::vector<std::int64_t> places;
  for (auto [position, label] : llvm::enumerate(trueClasses(op).ints())) {
    if (auto found = locationOf.find(label); found != locationOf.end()) {
      rows.push_back(position / op.input(0).size(1));
      places.push_back(found->second);
    }
  }
  op.setOutput(0, Tensor::ofInts(DType::I32, rows));
  op.setOutput(1, Tensor::ofInts(DType::I64, places));
  op.setOutput(2, op.machine.filled(DType::F32, {std::ssize(rows)}, -FLT_MAX));
}

} // namespace

void addSamplerOps(OpLibrary &ops) {
  ops.add("UniformCandidateSampler", sampleUniformly);
  ops.add("LogUniformCandidateSampler", sampleLogUniformly);
  ops.add("FixedUnigramCandidateSampler", sampleUnigrams);
  ops.add("AllCandidateSampler", sampleAll);
  ops.add("ComputeAccidentalHits", findAccidentalHits);
}

} // namespace tftidy::backend
