// The CTC loss and its gradient, by the forward-backward algorithm on log probabilities. Its checks
// and corner cases are those of util/ctc/ctc_loss_calculator.h.

#include "backend/ops/Families.h"
#include "backend/ops/host/LogSum.h"

#include <cmath>
#include <numeric>

namespace tftidy::backend {
namespace {

using Labels = std::vector<std::int64_t>;
/// A row for each time.
using Table = std::vector<std::vector<double>>;

std::vector<Labels> labelsOf(const OpKernelContext &op, std::int64_t batch) {
  requireRank(op.input(2), 1, "the labels");
  requireShape(op.input(1), {op.input(2).size(0), 2}, "the indices of the labels");
  std::vector<std::int64_t> indices = op.input(1).ints();
  std::vector<Labels> labels(batch);
  for (auto [k, label] : llvm::enumerate(op.input(2).ints())) {
    requireIndex(indices[2 * k], batch);
    require(indices[(2 * k) + 1] >= 0 &&
                (k == 0 || std::tie(indices[(2 * k) - 2], indices[(2 * k) - 1]) <
                               std::tie(indices[2 * k], indices[(2 * k) + 1])),
            "the indices of the labels are out of order");
    labels[indices[2 * k]].push_back(label);
  }
  return labels;
}

/// The labels with a blank before, between and after them. A label from `blank` on ends them.
Labels statesOf(const Labels &labels, std::int64_t blank, bool collapsesRepeats) {
  require(!labels.empty(), "an example has no labels");
  Labels states = {blank};
  bool hasEnded = false;
  for (auto [k, label] : llvm::enumerate(labels)) {
    if (k > 0 && collapsesRepeats && label == labels[k - 1])
      continue;
    if (label >= blank) {
      hasEnded = true;
      continue;
    }
    // The label that is out of range is the earlier one, which ended the sequence.
    requireIndex(hasEnded ? blank : label, blank);
    states.insert(states.end(), {label, blank});
  }
  return states;
}

/// For each time and state: how probable it is to come there, before that time's own output.
Table arrivals(const Table &logProbabilities, const Labels &states, bool mergesRepeats) {
  Table arrived(logProbabilities.size(), std::vector(states.size(), impossible));
  std::fill_n(arrived.front().begin(), std::min<std::size_t>(states.size(), 2), 0);
  for (std::size_t t = 1; t < arrived.size(); ++t) {
    auto from = [&](std::size_t u) {
      return arrived[t - 1][u] + logProbabilities[t - 1][states[u]];
    };
    for (std::size_t u = 0; u < states.size(); ++u) {
      bool isBlank = u % 2 == 0;
      double &total = arrived[t][u];
      if (isBlank || mergesRepeats)
        total = from(u);
      if (u > 0)
        total = logSum(total, from(u - 1));
      if (u > 1 && !isBlank && (!mergesRepeats || states[u] != states[u - 2]))
        total = logSum(total, from(u - 2));
    }
  }
  return arrived;
}

/// Returns the loss of one example, and turns its logits into their gradient.
double lossAndGradient(Table &logits, const Labels &states, bool mergesRepeats) {
  for (std::vector<double> &row : logits) {
    double total = std::accumulate(row.begin(), row.end(), impossible, logSum);
    for (double &logit : row)
      logit -= total;
  }
  Table forward = arrivals(logits, states, mergesRepeats);
  Table backward =
      arrivals({logits.rbegin(), logits.rend()}, {states.rbegin(), states.rend()}, mergesRepeats);
  double likelihood = impossible;
  for (auto [t, row] : llvm::enumerate(logits)) {
    std::vector<double> byClass(row.size(), impossible);
    for (auto [u, label] : llvm::enumerate(states))
      byClass[label] =
          logSum(byClass[label], forward[t][u] + row[label] + backward.rbegin()[t].rbegin()[u]);
    if (t == 0)
      likelihood = std::accumulate(byClass.begin(), byClass.end(), impossible, logSum);
    for (auto [entry, share] : llvm::zip(row, byClass))
      entry = std::exp(entry) - (likelihood == impossible ? 0 : std::exp(share - likelihood));
  }
  return -likelihood;
}

void ctcLoss(OpKernelContext &op) {
  const Tensor &input = op.input(0);
  requireRank(input, 3, "the logits");
  require(input.count() > 0, "it has no logits");
  std::int64_t batch = input.size(1);
  std::int64_t classes = input.size(2);
  requireShape(op.input(3), {batch}, "the lengths");
  std::vector<Labels> labels = labelsOf(op, batch);
  std::vector<double> logits = input.numbers();
  std::vector<double> losses(batch);
  std::vector<double> gradient(logits.size());
  for (auto [example, length] : llvm::enumerate(op.input(3).ints())) {
    requireIndex(length, input.size(0) + 1);
    Labels states = statesOf(labels[example], classes - 1, op.flag("preprocess_collapse_repeated"));
    bool isTooShort = std::ssize(labels[example]) > length;
    require(!isTooShort || op.flag("ignore_longer_outputs_than_inputs"),
            "example {0} has more labels than time steps", example);
    if (isTooShort)
      continue;
    auto startAt = [&](std::int64_t t) { return ((t * batch) + example) * classes; };
    Table rows;
    for (std::int64_t t = 0; t < length; ++t)
      rows.push_back(llvm::ArrayRef(logits).slice(startAt(t), classes));
    losses[example] = lossAndGradient(rows, states, op.flag("ctc_merge_repeated"));
    for (auto [t, row] : llvm::enumerate(rows))
      llvm::copy(row, &gradient[startAt(t)]);
  }
  op.allocateOutput(0, {batch}).setNumbers(losses);
  op.allocateOutput(1, input.shape()).setNumbers(gradient);
}

} // namespace

void addCtcOps(OpLibrary &ops) { ops.add("CTCLoss", ctcLoss); }

} // namespace tftidy::backend
