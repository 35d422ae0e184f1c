#include "backend/verify/Evidence.h"

#include "backend/verify/Programs.h"

namespace tftidy::backend {

using Status = Verification::Step::Status;
using Verdict = Verification::Verdict;

Evidence::Evidence(const Trials &trials, const Graph &fixed, Verification &report)
    : trials(trials), report(report), isCovered(fixed) {
  report.steps = trials.leftOut;
  report.notes = trials.notes;
}

void Evidence::addEqual(const Trial &trial, const Side &original, const Outcome &before,
                        const Outcome &after) {
  std::size_t values = 0;
  // Made-up inputs may well give a NaN, or make training diverge after some steps were compared.
  // That takes nothing from those steps.
  auto weigh = [&](const std::string &what, const Tensor &value, bool spoilsAll) {
    if (!hasNan(value)) {
      values += value.count() > 0 && !holdsObjects(value.dtype());
      return true;
    }
    addNote(what + " holds NaNs in both graphs, which shows nothing");
    if (spoilsAll && nanHolder.empty())
      nanHolder = what;
    return false;
  };
  bool fetchesAreClean = true;
  for (auto [name, value] : llvm::zip(trial.step.fetches, before.fetches))
    fetchesAreClean &= weigh(quote(name), value, trials.areGiven);
  for (const auto &[name, variable] : original.variables())
    if (after.state.contains(name) && variable->isInitialized() &&
        std::exchange(weighedVersions[name], variable->version + 1) != variable->version + 1 &&
        weigh(name, variable->read(), trials.areGiven || !goesBeyondPreparation))
      comparedVariables.insert(name);
  values += llvm::count_if(before.nodesRun, changesTableOrQueue);

  if (!fetchesAreClean)
    return record(trial, Status::Skipped, "it gave NaNs");
  if (values == 0 && !trial.step.fetches.empty())
    return record(trial, Status::Skipped, "it gave only empty tensors");
  report.valueCount += values;
  goesBeyondPreparation |= values > 0 && !trial.isPreparation;
  for (const Node *node : after.nodesRun)
    isCovered[*node] = true;
  record(trial, Status::Compared, "");
}

void Evidence::addUncompared(const Trial &trial, const RunFailure &failure) {
  record(trial, failure.kind == RunFailure::Kind::Graph ? Status::FailedAlike : Status::Skipped,
         failure.message());
}

void Evidence::record(const Trial &trial, Status status, const std::string &detail) {
  auto same = llvm::find_if(report.steps, [&](const Verification::Step &step) {
    return step.title == trial.step.title && step.status == status;
  });
  if (same == report.steps.end())
    report.steps.push_back({trial.step.title, status, detail, 1});
  else
    ++same->runs;
}

void Evidence::addNote(const std::string &note) {
  if (!llvm::is_contained(report.notes, note))
    report.notes.push_back(note);
}

void Evidence::conclude(const Side &original, const Side &fixed, const Changes &changes) {
  for (const auto &[name, variable] : original.variables()) {
    ++report.variables.total;
    if (!comparedVariables.contains(name))
      report.variables.missed.push_back(variable->name);
  }
  for (const Node *node : fixed.player.subject.graph.nodes) {
    if (!node->isOp() || !changes.contains(*node))
      continue;
    ++report.rewrittenNodes.total;
    if (!isCovered[*node] && (report.valueCount == 0 || !fixed.loaders.contains(node)))
      report.rewrittenNodes.missed.push_back(node->hasName ? node->name.str() : spell(*node));
  }
  if (report.verdict == Verdict::Different)
    return;

  // Where a graph does nothing but set its variables, their values are all that there is to see.
  bool onlyPrepares =
      trials.leftOut.empty() && llvm::all_of(trials.trials, std::mem_fn(&Trial::isPreparation));
  if (!nanHolder.empty())
    report.reason = nanHolder + " holds NaNs, which could hide any difference";
  else if (report.valueCount == 0)
    report.reason = "no value was compared";
  else if (!goesBeyondPreparation && !onlyPrepares)
    report.reason = "only the first values of the variables were compared";
  report.verdict = report.reason.empty() ? Verdict::Equal : Verdict::Inconclusive;
}

} // namespace tftidy::backend
