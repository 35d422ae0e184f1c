#include "verify/Verifier.h"

#include "verify/Coverage.h"
#include "verify/Renamings.h"

namespace tftidy::backend {
namespace {

/// Bounded, as each reordering replays all the steps before it.
constexpr std::size_t mostReorderings = 12;

bool isOurFault(const Outcome &outcome) {
  return outcome.failure && outcome.failure->kind != RunFailure::Kind::Graph &&
         outcome.failure->kind != RunFailure::Kind::Blocked;
}

bool isOverBudget(const Outcome &outcome) {
  return outcome.failure && outcome.failure->isOverBudget;
}

/// Forwarding ops are skipped: their output aliases a ref variable, which a later write may change.
bool computes(const Node &node) {
  return node.role() == Role::Compute || node.role() == Role::Constant;
}

bool readsRef(const Node &node) {
  return node.role() == Role::Identity && !node.inputs.empty() &&
         node.inputs.front().value->isRef();
}

class Verifier {
public:
  Verifier(const LoadedModel &original, const LoadedModel &fixed, const Changes &changes,
           const TestPlan &plan, Tolerance tolerance, Verification &report)
      : models{&original, &fixed}, changes(changes), plan(plan), trials(plan.trials),
        tolerance(tolerance), report(report), coverage(plan, fixed.graph, report) {
    for (const Obligation &obligation : plan.obligations)
      neededTitles.insert(obligation.title);
  }

  void run() {
    if (!load())
      return;
    Renamings renamings(sides[0]->player.entrances, sides[1]->player.entrances);
    for (Trial trial : trials) {
      trial.step = renamings.follow(std::move(trial.step));
      renamed.push_back(std::move(trial));
    }
    checkSteps();
    std::size_t index = 0;
    while (index < trials.size() && (skips(index) || play(index)))
      ++index;
    for (auto [trial, racer] : reorderings)
      if (report.verdict != Verification::Verdict::Different)
        reorder(trial, *racer);
    coverage.conclude(*sides[0], *sides[1], changes);
  }

private:
  using Clock = Session::Clock;

  /// Once half of the budget is spent, no step is run again while a needed one waits for its first.
  bool skips(std::size_t index) {
    const Trial &trial = trials[index];
    const std::optional<Clock::time_point> &deadline = models[0]->deadline;
    if (!deadline || Clock::now() < start + ((*deadline - start) / 2))
      return false;
    auto isAwaited = [&](const Trial &later) {
      return neededTitles.contains(later.step.title) && !coverage.wasCompared(later);
    };
    if (Clock::now() < *deadline &&
        (plan.isGiven(trial) || trial.isPreparation || !coverage.wasCompared(trial) ||
         llvm::none_of(trials.drop_front(index), isAwaited)))
      return false;
    coverage.addUnrun(trial);
    skipped.insert(index);
    return true;
  }

  [[noreturn]] void giveUp(int side, const RunFailure &failure, llvm::StringRef step = "") const {
    throw RunFailure(failure.kind, formatMessage(step.empty() ? "{0}: {2}" : "{0}: {1}: {2}",
                                                 side == 0 ? report.original : report.fixed, step,
                                                 failure.message()));
  }

  bool load() {
    for (int side : {0, 1}) {
      std::optional<RunFailure> failure = attempt([&] { sides[side].emplace(*models[side], 0); });
      if (!failure)
        continue;
      if (failure->isOverBudget)
        throw std::move(*failure);
      if (side == 0 || failure->kind != RunFailure::Kind::Graph)
        giveUp(side, *failure);
      report.verdict = Verification::Verdict::Different;
      report.reason = "in loading, which only the original gets through: " + failure->message();
      return false;
    }
    return true;
  }

  /// A name that only the original has is a difference, which its step will show.
  void checkSteps() const {
    for (int side : {0, 1}) {
      Scenario steps;
      for (const Trial &trial : side == 0 ? trials : llvm::ArrayRef(renamed))
        if (plan.isGiven(trial))
          steps.push_back(trial.step);
      if (std::optional<RunFailure> failure = attempt([&] { sides[side]->player.check(steps); }))
        if (side == 0 || failure->kind == RunFailure::Kind::Unsupported)
          giveUp(side, *failure);
    }
  }

  /// Runs one trial on both graphs. False if they differ.
  bool play(std::size_t index) {
    assert(renamed.size() == trials.size() && "each trial has its counterpart in the fixed graph");
    const Trial &trial = trials[index];
    bool isGiven = plan.isGiven(trial);
    auto watches = [&](const Node &node) {
      return !isGiven && changes.contains(node) && (computes(node) || readsRef(node));
    };
    Outcome before = sides[0]->play(trial, watches);
    if (isOurFault(before) && isGiven && !isOverBudget(before))
      giveUp(0, *before.failure, trial.step.title);
    Outcome after = sides[1]->play(renamed[index], watches);
    if (isOverBudget(before) || isOverBudget(after)) {
      coverage.addUnrun(trial);
      return true;
    }
    if (isOurFault(after) && !isOurFault(before) &&
        !attempt([&] { sides[1]->player.entrances.resolve(renamed[index].step); }))
      giveUp(1, *after.failure, trial.step.title);

    if (isOurFault(before) ||
        (before.failure && after.failure && before.failure->kind == after.failure->kind)) {
      coverage.addUncompared(trial, *before.failure);
      // Which writes a failed step completed depends on the schedule, so copy the state over.
      sides[1]->adoptVariablesOf(*sides[0]);
      failed.insert(index);
      return true;
    }
    if (!before.racers.empty())
      coverage.addNote(
          formatMessage("{0} was run in one of several orders: in the original, {1} is in a race",
                        trial.step.title, *before.racers.front()));
    if (std::optional<Difference> difference = compare(trial.step, before, after, tolerance)) {
      describe(index, *difference, nullptr);
      return false;
    }
    coverage.addEqual(trial, before, after);
    sides[0]->state.markCompared();
    sides[1]->state.markCompared();
    // A race may do no harm on one input, so each is tried on two.
    for (const Node *racer : before.racers.empty() ? after.racers : std::vector<const Node *>())
      if (reorderings.size() < mostReorderings &&
          llvm::count(llvm::make_second_range(reorderings), racer) < 2)
        reorderings.emplace_back(index, racer);
    return true;
  }

  /// Reruns both graphs in new sessions through trial `index`, where `latest` is scheduled last.
  struct Replay {
    Replay(const Verifier &verifier, std::size_t index, const Node *latest, bool tracesAll)
        : original(*verifier.models[0], 0), fixed(*verifier.models[1], 0) {
      for (std::size_t earlier = 0; earlier < index; ++earlier) {
        if (verifier.skipped.contains(earlier))
          continue;
        original.play(verifier.trials[earlier]);
        fixed.play(verifier.renamed[earlier]);
        if (verifier.failed.contains(earlier))
          fixed.adoptVariablesOf(original);
      }
      Trial trial = verifier.trials[index];
      trial.latest = latest;
      auto watches = [&](const Node &node) { return tracesAll && computes(node); };
      before = original.play(trial, watches, tracesAll);
      trial.step = verifier.renamed[index].step;
      after = fixed.play(trial, watches, tracesAll);
      if (isOverBudget(before) || isOverBudget(after))
        throw RunFailure(isOverBudget(before) ? *before.failure : *after.failure);
    }

    ModelUnderTest original;
    ModelUnderTest fixed;
    Outcome before;
    Outcome after;
  };

  /// Null if the budget runs out.
  std::unique_ptr<Replay> replayOf(std::size_t index, const Node *latest, bool tracesAll) const {
    std::unique_ptr<Replay> replay;
    if (std::optional<RunFailure> failure =
            attempt([&] { replay = std::make_unique<Replay>(*this, index, latest, tracesAll); });
        failure && !failure->isOverBudget)
      throw std::move(*failure);
    return replay;
  }

  /// Tries the other order of a race that only the fixed graph has.
  void reorder(std::size_t index, const Node &racer) {
    std::unique_ptr<Replay> replay = replayOf(index, &racer, /*tracesAll=*/false);
    if (!replay)
      return coverage.addDoubt(formatMessage("the budget ran out before {0} was run in its other "
                                             "order, which only the fixed graph has; see --budget",
                                             racer));
    std::optional<Difference> difference =
        compare(trials[index].step, replay->before, replay->after, tolerance);
    replay.reset();
    if (difference)
      describe(index, *difference, &racer);
  }

  void describe(std::size_t index, const Difference &difference, const Node *latest) {
    const std::string &title = trials[index].step.title;
    std::size_t run = llvm::count_if(trials.take_front(index + 1),
                                     [&](const Trial &t) { return t.step.title == title; });
    report.verdict = Verification::Verdict::Different;
    report.reason = "in " + title;
    if (run > 1)
      report.reason += formatMessage(", run {0}", run);
    if (latest)
      report.reason += formatMessage(", if {0} runs as late as the fixed graph lets it", *latest);
    report.reason += ": " + formatDifference(difference);

    std::unique_ptr<Replay> traced = replayOf(index, latest, /*tracesAll=*/true);
    if (!traced)
      return;
    const Replay &replay = *traced;
    const std::optional<RunFailure> &failure =
        replay.after.failure ? replay.after.failure : replay.before.failure;
    auto blame = [&](const Node &node, std::string how) {
      report.firstNode = node.name;
      report.firstDifference = std::move(how);
    };
    auto rewritten = llvm::find_if(replay.after.nodesRun, [&](const Node *node) {
      return changes.contains(*node) && !isVariable(*node);
    });
    if (auto first = compareEvents(replay.before, replay.after, tolerance)) {
      const Node &node = *first->first->node;
      blame(node, formatMessage("at {0} ({1}), where {2}", node, node.op->name,
                                formatDifference(first->second)));
    } else if (failure && failure->node) {
      blame(*failure->node, formatMessage("at {0}, which fails", *failure->node));
    } else if (rewritten != replay.after.nodesRun.end()) {
      // No computed value differs, so a forwarding op passed on the wrong tensor or a stale one.
      blame(**rewritten,
            formatMessage("at or after {0}, the first rewritten node that ran", **rewritten));
    }
  }

  std::array<const LoadedModel *, 2> models;
  const Changes &changes;
  const TestPlan &plan;
  llvm::ArrayRef<Trial> trials;
  std::vector<Trial> renamed; ///< The same, in the names of the fixed graph.
  Tolerance tolerance;
  Verification &report;
  Coverage coverage;
  llvm::DenseSet<llvm::StringRef> neededTitles;
  std::optional<ModelUnderTest> sides[2];
  Clock::time_point start = Clock::now();
  std::set<std::size_t> failed;
  std::set<std::size_t> skipped;
  std::vector<std::pair<std::size_t, const Node *>> reorderings;
};

} // namespace

void verify(const LoadedModel &original, const LoadedModel &fixed, const Changes &changes,
            const TestPlan &plan, Tolerance tolerance, Verification &report) {
  Verifier(original, fixed, changes, plan, tolerance, report).run();
}

} // namespace tftidy::backend
