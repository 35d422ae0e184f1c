#include "backend/verify/Verifier.h"

#include <set>

namespace tftidy::backend {
namespace {

using Status = Verification::Step::Status;
using Verdict = Verification::Verdict;

bool isOurFault(const Outcome &outcome) {
  return outcome.failure && outcome.failure->kind != RunFailure::Kind::Graph &&
         outcome.failure->kind != RunFailure::Kind::Blocked;
}

std::string spellDifference(const Difference &difference) {
  return say("{0} is {1} in the original, and {2} in the fixed graph", difference.what,
             difference.first, difference.second);
}

/// A view changes under its holder, so what it is worth when it is made means nothing.
bool mayGiveView(const Node &node) {
  return node.role() != Role::Compute && node.role() != Role::Constant;
}

class Verifier {
public:
  Verifier(const Subject &original, const Subject &fixed, const Changes &changes,
           const Trials &trials, Tolerance tolerance, Verification &report)
      : subjects{&original, &fixed}, changes(changes), trials(trials), tolerance(tolerance),
        report(report), isCovered(fixed.graph) {}

  void run() {
    report.steps = trials.leftOut;
    report.notes = trials.notes;
    if (!load())
      return;
    checkSteps();
    bool isEqual = playAll(Schedule::Kind::ReadsFirst);
    measureCoverage();
    // The user's steps are run once more, in the other order.
    if (isEqual && trials.areGiven && hasSeenWrite && load())
      isEqual = playAll(Schedule::Kind::WritesFirst);
    if (isEqual)
      conclude();
  }

private:
  Side &original() { return *sides[0]; }
  Side &fixed() { return *sides[1]; }

  bool load() {
    history.clear();
    for (int side : {0, 1}) {
      std::optional<RunFailure> failure = attempt([&] { sides[side].emplace(*subjects[side], 0); });
      if (!failure)
        continue;
      std::string cause = (side == 0 ? report.original : report.fixed) + ": " + failure->message();
      if (side == 0 || failure->kind != RunFailure::Kind::Graph)
        throw RunFailure(failure->kind, cause);
      report.verdict = Verdict::Different;
      report.reason = "in loading, which only the original gets through: " + cause;
      return false;
    }
    return true;
  }

  void checkSteps() {
    auto steps = llvm::map_to_vector(trials.trials, std::mem_fn(&Trial::step));
    for (int side = 0; side < 2 && trials.areGiven; ++side)
      if (std::optional<RunFailure> failure = attempt([&] { sides[side]->player.check(steps); }))
        if (side == 0 || failure->kind == RunFailure::Kind::Unsupported)
          throw RunFailure(failure->kind,
                           (side == 0 ? report.original : report.fixed) + ": " + failure->cause);
  }

  bool playAll(Schedule::Kind order) {
    return llvm::all_of(trials.trials, [&](Trial trial) {
      if (trials.areGiven)
        trial.schedule.kind = order;
      bool isEqual = play(trial);
      history.push_back(std::move(trial));
      return isEqual;
    });
  }

  /// A rewritten node is watched if the same name computes something in both graphs.
  Outcome playOn(Side &side, const Trial &trial) const {
    return side.play(trial, [&](const Node &node) {
      return trial.watchesChanges && changes.contains(node) &&
             (!mayGiveView(node) || (node.role() == Role::Identity && !node.inputs.empty() &&
                                     node.inputs.front().value->isRef()));
    });
  }

  /// False on a difference.
  bool play(const Trial &trial) {
    Outcome before = playOn(original(), trial);
    if (isOurFault(before) && trials.areGiven)
      throw RunFailure(before.failure->kind, say("{0}: {1}: {2}", report.original, trial.step.title,
                                                 before.failure->message()));
    Outcome after = playOn(fixed(), trial);
    // A name that only the original has is a difference.
    if (isOurFault(after) && !isOurFault(before) &&
        !attempt([&] { fixed().player.entrances.resolve(trial.step); }))
      throw RunFailure(after.failure->kind, say("{0}: {1}: {2}", report.fixed, trial.step.title,
                                                after.failure->message()));

    if (isOurFault(before) ||
        (before.failure && after.failure && before.failure->kind == after.failure->kind)) {
      record(trial,
             before.failure->kind == RunFailure::Kind::Graph ? Status::FailedAlike
                                                             : Status::Skipped,
             before.failure->message());
      // How far a failing step got is a matter of timing.
      fixed().adoptVariablesOf(original());
      return true;
    }
    std::optional<Difference> difference = compare(trial.step, before, after, tolerance);
    if (before.failure && after.failure)
      difference = {"the failure", before.failure->message(), after.failure->message()};
    if (!difference) {
      countEvidence(trial, before, after);
      return true;
    }

    bool isRacy = dependsOnOrder(trial, before);
    if (isRacy && trial.schedule.kind == Schedule::Kind::WritesFirst) {
      addNote(trial.step.title +
              " was compared in one order only, as the original's own results depend on the order");
      fixed().adoptVariablesOf(original());
      return true;
    }
    describe(trial, *difference, isRacy);
    return false;
  }

  /// Runs `trial` on a fresh copy of one graph, after all the trials before it.
  Outcome replayed(int side, const Trial &trial, bool tracesAll, std::optional<Side> &fresh) const {
    fresh.emplace(*subjects[side], 0);
    for (const Trial &earlier : history)
      fresh->play(earlier);
    if (!tracesAll)
      return playOn(*fresh, trial);
    return fresh->play(trial, [](const Node &node) { return !mayGiveView(node); }, true);
  }

  bool dependsOnOrder(Trial trial, const Outcome &outcome) const {
    bool wasReadsFirst = trial.schedule.kind == Schedule::Kind::ReadsFirst;
    trial.schedule.kind = wasReadsFirst ? Schedule::Kind::WritesFirst : Schedule::Kind::ReadsFirst;
    std::optional<Side> fresh;
    return compare(trial.step, outcome, replayed(0, trial, false, fresh), tolerance).has_value();
  }

  void describe(const Trial &trial, const Difference &difference, bool isRacy) {
    std::size_t earlierRuns =
        llvm::count_if(history, [&](const Trial &t) { return t.step.title == trial.step.title; });
    report.verdict = Verdict::Different;
    report.reason = "in " + trial.step.title;
    if (earlierRuns > 0 && !trials.areGiven)
      report.reason += say(", run {0}", earlierRuns + 1);
    if (trial.schedule.kind == Schedule::Kind::WritesFirst)
      report.reason += ", with writes as early as the graph allows";
    report.reason += ": " + spellDifference(difference);
    if (isRacy)
      addNote("the original's own results in that step depend on the order in which its nodes run");

    std::optional<Side> fresh[2];
    Outcome before = replayed(0, trial, true, fresh[0]);
    Outcome after = replayed(1, trial, true, fresh[1]);
    if (auto first = compareEvents(before, after, tolerance)) {
      const Node &node = *first->first->node;
      report.firstNode = node.name;
      report.firstDifference =
          say("at {0} ({1}), {2}", node, node.op->name, spellDifference(first->second));
    } else if (const Outcome &failed = after.failure ? after : before;
               failed.failure && failed.failure->node) {
      report.firstNode = failed.failure->node->name;
      report.firstDifference = say("at {0}, which fails", *failed.failure->node);
    } else {
      describeBySources(after);
    }
  }

  /// No value differs where it is made, so something was passed on from the wrong place or time.
  void describeBySources(const Outcome &after) {
    auto changed = llvm::find_if(after.nodesRun, [&](const Node *node) {
      return changes.contains(*node) && !isVariable(*node);
    });
    if (changed == after.nodesRun.end())
      return;
    report.firstNode = (*changed)->name;
    report.firstDifference = say("at or after {0}, the first rewritten node that ran", **changed);
  }

  void countEvidence(const Trial &trial, const Outcome &before, const Outcome &after) {
    std::size_t clean = 0;
    auto weigh = [&](const std::string &what, llvm::ArrayRef<Tensor> values, bool isFetch) {
      if (llvm::any_of(values, hasNan)) {
        addNote(what + " holds NaNs in both graphs, which shows nothing");
        if (!isFetch || trials.areGiven)
          nanHolder = nanHolder.empty() ? what : nanHolder;
        return false;
      }
      bool hasElements = llvm::any_of(
          values, [](const Tensor &t) { return t.count() > 0 && !holdsObjects(t.dtype()); });
      clean += hasElements;
      return true;
    };
    for (auto [name, value] : llvm::zip(trial.step.fetches, before.fetches))
      weigh(quote(name), value, true);
    for (const auto &[name, variable] : original().variables())
      if (after.state.contains(name) && variable->isInitialized() &&
          std::exchange(versions[name], variable->version + 1) != variable->version + 1 &&
          weigh(name, variable->contents(), false))
        comparedVariables.insert(name);
    for (const Node *node : before.nodesRun)
      if (StateKind kind = node->op->semantics.takes;
          (kind == StateKind::Table || kind == StateKind::Queue) &&
          isWrite(node->op->semantics.effects[0]))
        ++clean;

    bool isFirstOrder = !trials.areGiven || trial.schedule.kind == Schedule::Kind::ReadsFirst;
    if (!isFirstOrder)
      return;
    report.valueCount += clean;
    hasEvidence |= clean > 0 && !trial.isPreparation;
    hasSeenWrite |= mayRace(before.nodesRun) || mayRace(after.nodesRun);
    if (clean == 0 && !trial.step.fetches.empty())
      return record(trial, Status::Skipped, "it gave nothing but NaNs and empty tensors");
    for (const Node *node : after.nodesRun)
      isCovered[*node] = true;
    record(trial, Status::Compared, "");
  }

  static bool mayRace(llvm::ArrayRef<const Node *> nodes) {
    return llvm::any_of(
        nodes, [](const Node *node) { return impactOf(*node) == Plan::Impact::ChangesVariable; });
  }

  void record(const Trial &trial, Status status, const std::string &detail) {
    if (trials.areGiven && trial.schedule.kind == Schedule::Kind::WritesFirst)
      return;
    auto same = llvm::find_if(report.steps, [&](const Verification::Step &step) {
      return step.title == trial.step.title && step.status == status;
    });
    if (same == report.steps.end())
      report.steps.push_back({trial.step.title, status, detail, 1});
    else
      ++same->runs;
  }

  void addNote(const std::string &note) {
    if (!llvm::is_contained(report.notes, note))
      report.notes.push_back(note);
  }

  void measureCoverage() {
    for (const auto &[name, variable] : original().variables()) {
      ++report.variables.total;
      if (!comparedVariables.contains(name))
        report.variables.missed.push_back(variable->name);
    }
    for (const Node *node : subjects[1]->graph.nodes) {
      if (!node->isOp() || !changes.contains(*node))
        continue;
      ++report.rewrittenNodes.total;
      if (!isCovered[*node] && !(report.valueCount > 0 && fixed().loaders.contains(node)))
        report.rewrittenNodes.missed.push_back(node->hasName ? node->name.str() : spell(*node));
    }
  }

  void conclude() {
    // Where a graph does nothing but set its variables, their values are all that there is to see.
    bool hasOnlyPreparations =
        trials.leftOut.empty() && llvm::all_of(trials.trials, std::mem_fn(&Trial::isPreparation));
    if (!nanHolder.empty())
      report.reason = nanHolder + " holds NaNs, which could hide any difference";
    else if (report.valueCount == 0)
      report.reason = "no value was compared";
    else if (!hasEvidence && !hasOnlyPreparations)
      report.reason = "only the first values of the variables were compared";
    report.verdict = report.reason.empty() ? Verdict::Equal : Verdict::Inconclusive;
  }

  std::array<const Subject *, 2> subjects;
  const Changes &changes;
  const Trials &trials;
  Tolerance tolerance;
  Verification &report;
  std::optional<Side> sides[2];
  std::vector<Trial> history;

  NodeMap<bool> isCovered;
  std::map<std::string, std::uint64_t> versions; ///< One more than when it was last weighed.
  std::set<std::string> comparedVariables;
  std::string nanHolder;
  bool hasEvidence = false;
  bool hasSeenWrite = false;
};

} // namespace

void verify(const Subject &original, const Subject &fixed, const Changes &changes,
            const Trials &trials, Tolerance tolerance, Verification &report) {
  Verifier(original, fixed, changes, trials, tolerance, report).run();
}

} // namespace tftidy::backend
