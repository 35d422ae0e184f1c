#include "verify/Coverage.h"

#include "verify/StepDiscovery.h"

namespace tftidy::backend {

using Status = Verification::Step::Status;
using Verdict = Verification::Verdict;

/// The nodes that only pass a value on inside a cond or a loop, and to nothing that computes, such
/// as a `switch_f` that no node waits for. An If or a While has no place for them.
static llvm::DenseSet<const Node *> deadEndsOf(const Graph &graph) {
  std::vector<unsigned> users(graph.nodes.size());
  for (const Node *node : graph.nodes)
    node->forEachPredecessor([&](const Node &before) { ++users[before.id]; });
  llvm::SmallVector<const Node *> pending(
      llvm::make_filter_range(graph.nodes, [&](const Node *node) { return users[node->id] == 0; }));
  llvm::DenseSet<const Node *> deadEnds;
  while (!pending.empty()) {
    const Node &node = *pending.pop_back_val();
    if (!llvm::is_contained({Role::Identity, Role::Switch, Role::Merge, Role::Exit}, node.role()) ||
        !isNested(node))
      continue;
    deadEnds.insert(&node);
    node.forEachPredecessor([&](const Node &before) {
      if (--users[before.id] == 0)
        pending.push_back(&before);
    });
  }
  return deadEnds;
}

Coverage::Coverage(const TestPlan &plan, const Graph &fixed, Verification &report)
    : plan(plan), report(report) {
  covered.reserve(fixed.nodes.size());
  report.steps = plan.leftOut;
  for (auto [index, step] : llvm::enumerate(report.steps))
    stepIndices.try_emplace({step.title, step.status}, index);
  report.notes = plan.notes;
  notes.insert(plan.notes.begin(), plan.notes.end());
}

void Coverage::addEqual(const Trial &trial, const Outcome &before, const Outcome &after) {
  std::size_t values = 0;
  bool isGiven = plan.isGiven(trial);
  // Generated inputs may well give a NaN, or make training diverge after some steps were compared.
  // The steps that were compared before still count.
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
  bool isClean = true;
  for (auto [name, value] : llvm::zip(trial.step.fetches, before.fetches))
    isClean &= weigh(quote(name), value, isGiven);
  for (const std::string &name : namesNotCompared(*before.state, *after.state)) {
    const Variable *variable = before.state->findVariable(name);
    if (!variable || !after.state->findVariable(name) || !variable->isInitialized() ||
        std::exchange(weighedVersions[name], variable->version + 1) == variable->version + 1)
      continue;
    if (weigh(name, variable->read(), isGiven || !goesBeyondPreparation))
      comparedVariables.insert(name);
    else
      isClean &= !before.usedVariables.contains(name);
  }
  values += llvm::count_if(before.nodesRun, changesTableOrQueue);

  if (!isClean)
    return record(trial, Status::Skipped, "it gave NaNs");
  // The user may mean to fetch an empty tensor. From generated inputs, one shows nothing.
  if (values == 0 && !trial.step.fetches.empty() && !isGiven)
    return record(trial, Status::Skipped, "it gave only empty tensors");
  report.valueCount += values;
  goesBeyondPreparation |= values > 0 && !trial.isPreparation;
  if (!trial.isPreparation)
    usedVariables.insert(before.usedVariables.begin(), before.usedVariables.end());
  covered.insert_range(before.nodesRun);
  covered.insert_range(after.nodesRun);
  comparedSteps.insert(trial.step.title);
  record(trial, Status::Compared, "");
}

void Coverage::addUncompared(const Trial &trial, const RunFailure &failure) {
  record(trial, failure.kind == RunFailure::Kind::Graph ? Status::FailedAlike : Status::Skipped,
         failure.message());
}

void Coverage::addUnrun(const Trial &trial) {
  record(trial, Status::Skipped, "the budget ran out; see --budget");
  if (plan.isGiven(trial))
    addDoubt("the budget ran out before " + trial.step.title + " was compared; see --budget");
}

void Coverage::addDoubt(std::string reason) {
  if (doubt.empty())
    doubt = std::move(reason);
}

void Coverage::record(const Trial &trial, Status status, const std::string &detail) {
  auto [entry, isNew] = stepIndices.try_emplace({trial.step.title, status}, report.steps.size());
  if (isNew)
    report.steps.push_back({trial.step.title, status, detail, 0});
  ++report.steps[entry->second].runs;
}

void Coverage::addNote(const std::string &note) {
  if (notes.insert(note).second)
    report.notes.push_back(note);
}

std::string Coverage::unmetObligation() const {
  std::vector<const Obligation *> unmet;
  auto isCovered = [&](const Node *node) { return covered.contains(node); };
  for (const Obligation &obligation : plan.obligations)
    if (!comparedSteps.contains(obligation.title) &&
        (obligation.isUnconditional || !llvm::all_of(obligation.changedNodes, isCovered)))
      unmet.push_back(&obligation);
  if (unmet.empty())
    return "";
  const std::string &title = unmet.front()->title;
  std::string reason = "could not compare " + title;
  if (unmet.size() > 1)
    reason += formatMessage(" (nor {0})", pluralize(unmet.size() - 1, "other step"));
  reason += ", where the graphs differ";
  auto step = llvm::find_if(report.steps, [&](const auto &each) { return each.title == title; });
  return step == report.steps.end() ? reason : reason + ": " + step->detail;
}

std::string Coverage::unrunEdit(const ModelUnderTest &original, const Changes &changes) const {
  const Graph &graph = original.player.subject.graph;
  llvm::DenseSet<const Node *> deadEnds = deadEndsOf(graph);
  for (const Node *node : graph.nodes)
    if (changes.isEdited(*node) && !covered.contains(node) && !original.loaders.contains(node) &&
        !deadEnds.contains(node))
      return formatMessage(
          "{0} ({1}) is not the same in the fixed graph, and no compared step ran it", *node,
          node->op->name);
  return "";
}

void Coverage::conclude(const ModelUnderTest &original, const ModelUnderTest &fixed,
                        const Changes &changes) {
  // Where a graph does nothing but set its variables, their values are all that there is to see.
  bool onlyPrepares =
      plan.leftOut.empty() && llvm::all_of(plan.trials, std::mem_fn(&Trial::isPreparation));
  for (const auto &[name, variable] : original.state.variables()) {
    ++report.variables.total;
    if (!comparedVariables.contains(name) || (!onlyPrepares && !usedVariables.contains(name)))
      report.variables.missed.push_back(variable->name);
  }
  for (const Node *node : fixed.player.subject.graph.nodes) {
    if (!node->isOp() || !changes.contains(*node))
      continue;
    ++report.rewrittenNodes.total;
    if (!covered.contains(node) && (report.valueCount == 0 || !fixed.loaders.contains(node)))
      report.rewrittenNodes.missed.push_back(node->hasName ? node->name.str() : displayName(*node));
  }
  if (report.verdict == Verdict::Different)
    return;

  if (!nanHolder.empty())
    report.reason = nanHolder + " holds NaNs, which could hide any difference";
  else if (std::string unmet = unmetObligation(); !unmet.empty())
    report.reason = unmet;
  else if (!doubt.empty())
    report.reason = doubt;
  else if (report.valueCount == 0)
    report.reason = "no value was compared";
  else if (!goesBeyondPreparation && !onlyPrepares)
    report.reason = "only the first values of the variables were compared";
  else
    report.reason = unrunEdit(original, changes);
  report.verdict = report.reason.empty() ? Verdict::Equal : Verdict::Inconclusive;
}

} // namespace tftidy::backend
