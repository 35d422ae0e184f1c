#include "backend/verify/Trials.h"

#include "analyzer/structure/Loader.h"
#include "backend/executor/Executor.h"
#include "backend/verify/Programs.h"
#include "backend/verify/Rehearsal.h"
#include "backend/verify/Renamings.h"

#include "llvm/ADT/SetVector.h"

namespace tftidy::backend {
namespace {

using Need = Draft::Need;
using Purpose = Draft::Purpose;
using Status = Verification::Step::Status;

/// Each round is one more chance to take a rare branch, so small models get more of them.
constexpr unsigned fewRounds = 4;
constexpr unsigned manyRounds = 12;
constexpr std::uint64_t fewElements = 100'000;
constexpr std::int64_t mostSupplies = 64;

constexpr const char *alwaysNan = "it gives NaNs on every input that was tried";

class Inventor {
public:
  Inventor(const Subject &subject, const Entrances &fixed, const Changes &changes,
           std::uint64_t seed)
      : subject(subject), entrances(subject.graph, subject.signatures), fixed(fixed),
        changes(changes), seed(seed), rehearsal(subject, changes, seed) {}

  /// Adds trials for `drafts` to those that are `given`, which may be none.
  Trials invent(std::vector<Draft> drafts, Trials given) {
    result = std::move(given);
    for (const ScenarioStep &step : rehearsal.player().loadingSteps())
      if (std::optional<RunFailure> failure = rehearsal.prepare(step))
        throw RunFailure(failure->kind, say("{0} failed: {1}", step.title, failure->message()));
    for (const Trial &trial : result.trials)
      if (!rehearsal.prepare(trial.step))
        rehearsal.learnFrom(trial.step);
    initialiseVariables();

    llvm::stable_sort(drafts, [](const Draft &a, const Draft &b) { return a.purpose < b.purpose; });
    for (const Draft &draft : drafts)
      rehearse(draft);

    schedule(Purpose::Prepare, 0);
    for (unsigned round = 0; round < (elementCount <= fewElements ? manyRounds : fewRounds);
         ++round) {
      schedule(Purpose::Repeat, round);
      if (round == 0)
        schedule(Purpose::Save, 0);
    }
    for (const auto &[recipe, taker] : starved)
      supply(recipe, *taker);

    schedule(Purpose::Observe, 0);
    schedule(Purpose::Reset, 0);
    if (!standIns.empty())
      result.notes.push_back("not run, and given generated outputs in both graphs: " +
                             spellOps(standIns.getArrayRef()));
    return std::move(result);
  }

private:
  std::vector<const Node *> uninitialised() {
    std::vector<const Node *> variables;
    Session &session = rehearsal.player().session;
    for (const Node *node : subject.graph.nodes)
      if (isVariable(*node) && !Entrances::nameOfVariable(*node).empty())
        std::ignore = attempt([&] {
          // A ref variable with no elements needs no initialiser, but a resource does.
          const Variable &variable = session.variableOf(*node);
          if (!variable.isInitialized() || (!variable.wasAssigned() && initializerOf(*node)))
            variables.push_back(node);
        });
    return variables;
  }

  bool prepare(ScenarioStep step) {
    if (rehearsal.prepare(step))
      return false;
    add({.step = std::move(step), .isPreparation = true});
    return true;
  }

  /// False for a bare graph with no saver.
  bool expectsCheckpoint() const {
    const Body *graph = entrances.findBody("");
    return subject.graph.traits.isLoadedAsAWhole || !subject.savedVariables.empty() ||
           Loader(subject.graph).restoreOp ||
           (graph && entrances.findNode(*graph, "save/restore_all"));
  }

  /// By their initialisers, together or else one by one; and failing that, with generated values.
  void initialiseVariables() {
    ScenarioStep all{.title = "initialising the variables"};
    const Body *graph = entrances.findBody("");
    const Body *other = fixed.findBody("");
    for (const Node *variable : uninitialised())
      if (const Node *node = initializerOf(*variable); node && node->body == graph &&
                                                       !graph->result && other &&
                                                       fixed.findNode(*other, node->name))
        all.targets.push_back(node->name.str());
    if (!all.targets.empty() && subject.files.checkpoint.empty() && expectsCheckpoint())
      result.notes.push_back(
          say("there is no checkpoint, so initialisers set {0}; --checkpoint names one",
              count(all.targets.size(), "variable")));
    if (!all.targets.empty() && !prepare(all))
      for (const std::string &target : all.targets)
        prepare({.title = all.title, .targets = {target}});

    ScenarioStep rest{.title = "giving the variables generated values"};
    for (const Node *variable : uninitialised())
      std::ignore = attempt([&] {
        InputGuess guess(variable->outputs.front());
        // Variances and accumulators must not be negative, and counters start low.
        guess.isSigned = guess.shape.rank() > 1;
        std::tie(guess.low, guess.high) = std::pair(0, 2);
        if (guess.declared)
          rest.assignments.push_back(
              {Entrances::nameOfVariable(*variable).str(), guess.make(subject.machine, seed, 0)});
      });
    if (std::size_t number = rest.assignments.size(); number > 0 && prepare(std::move(rest)))
      result.notes.push_back(
          say("{0} had neither a checkpoint nor an initialiser", count(number, "variable")));

    // What is left has no known shape, and its initialiser needs inputs or stand-ins.
    for (const Node *variable : uninitialised())
      if (const Node *node = initializerOf(*variable);
          node && llvm::is_contained(all.targets, node->name))
        if (Rehearsal::Result best =
                rehearsal.rehearse({.title = all.title, .targets = {node->name.str()}});
            best.isGood() && prepare(best.recipe.instantiate(subject.machine, seed, 0)))
          standIns.insert_range(best.recipe.standIns);
  }

  /// Moves the roots that `failure` keeps from running out of `step`, into steps of their own.
  /// False if it keeps all of them or none.
  bool setAside(ScenarioStep &step, const RunFailure &failure,
                std::vector<ScenarioStep> &others) const {
    std::size_t roots = step.fetches.size() + step.targets.size();
    if (!step.signature.empty() || !step.function.empty() || roots < 2)
      return false;
    auto isSpoilt = [&](const std::string &name) {
      Plan::Ends ends = entrances.resolve({.targets = {name}});
      return failure.node ? llvm::is_contained(nodesRunBy(subject.graph, ends), failure.node)
                          : !unrunnableNodes(subject.graph, ends, subject.ops).empty();
    };
    ScenarioStep kept = step;
    ScenarioStep spoilt{.title = step.title};
    for (auto list : {&ScenarioStep::fetches, &ScenarioStep::targets}) {
      (kept.*list).clear();
      for (const std::string &name : step.*list)
        ((isSpoilt(name) ? spoilt : kept).*list).push_back(name);
    }
    std::size_t left = kept.fetches.size() + kept.targets.size();
    if (left == 0 || left == roots)
      return false;
    spoilt.title = quote((spoilt.fetches.empty() ? spoilt.targets : spoilt.fetches).front());
    if (roots - left > 1)
      spoilt.title += say(" and {0} more", roots - left - 1);
    others.push_back(std::move(spoilt));
    step = std::move(kept);
    return true;
  }

  /// A step that gives a NaN counts for nothing, so the fetches that give none go on alone.
  void setNansAside(Rehearsal::Result &best, Need need) {
    ScenarioStep &step = best.recipe.step;
    if (best.nanFetches.empty() || best.nanFetches.size() == step.fetches.size())
      return;
    llvm::erase_if(step.fetches,
                   [&](auto &name) { return llvm::is_contained(best.nanFetches, name); });
    for (const std::string &name : best.nanFetches) {
      ScenarioStep alone{.title = say("{0} of {1}", quote(name), step.title),
                         .function = step.function,
                         .signature = step.signature,
                         .fetches = {name}};
      result.leftOut.push_back({alone.title, Status::Skipped, alwaysNan, 0});
      oblige({Purpose::Observe, std::move(alone), std::min(need, Need::IfUncovered)});
    }
  }

  void oblige(const Draft &draft) {
    if (std::optional<Obligation> obligation = obligationOf(draft, entrances, fixed, changes))
      result.obligations.push_back(std::move(*obligation));
  }

  /// A tensor in a loop, or in a branch that may not be taken, can be run but not fetched.
  bool demote(ScenarioStep &step, const RunFailure &failure) const {
    if (!failure.isOfFetch || !step.signature.empty() || !step.function.empty())
      return false;
    const Body &body = *failure.node->body;
    std::size_t before = step.fetches.size();
    llvm::erase_if(step.fetches,
                   [&](auto &name) { return entrances.findNode(body, name) == failure.node; });
    step.targets.push_back(failure.node->name.str());
    return step.fetches.size() < before;
  }

  void rehearse(const Draft &draft) {
    if (!draft.obstacle.empty()) {
      oblige(draft);
      return result.leftOut.push_back({draft.step.title, Status::Skipped, draft.obstacle, 0});
    }
    std::vector<ScenarioStep> pending = {draft.step};
    while (!pending.empty()) {
      ScenarioStep step = std::move(pending.back());
      pending.pop_back();
      Rehearsal::Result best = rehearsal.rehearse(step);
      while (best.failure &&
             (demote(step, *best.failure) || setAside(step, *best.failure, pending)))
        best = rehearsal.rehearse(step);
      oblige({draft.purpose, step, draft.need});
      std::optional<Rehearsal::Result> lastResort;
      if (best.failure && best.failure->node && draft.need != Need::Never)
        lastResort = rehearsal.rehearseWithMoreStandIns(step);
      // Another step may yet fill a queue, so a step that blocks is also run as it is.
      if (lastResort && !lastResort->failure) {
        if (best.failure->kind == RunFailure::Kind::Blocked)
          accept(draft.purpose, std::move(best));
        best = std::move(*lastResort);
      }
      if (best.failure && best.failure->kind == RunFailure::Kind::Blocked && best.failure->node &&
          draft.need == Need::Always)
        starved.emplace_back(best.recipe, best.failure->node);
      setNansAside(best, draft.need);
      accept(draft.purpose, std::move(best));
    }
  }

  void accept(Purpose purpose, Rehearsal::Result best) {
    const std::string &title = best.recipe.step.title;
    // A queue may have been filled by the time that the step is really run.
    bool canBeRun = !best.failure || best.failure->kind == RunFailure::Kind::Graph ||
                    best.failure->kind == RunFailure::Kind::Blocked;
    if (!canBeRun)
      return result.leftOut.push_back({title, Status::Skipped, best.failure->message(), 0});
    if (best.givesNans && purpose == Purpose::Repeat && writes(best.recipe))
      return result.leftOut.push_back({title, Status::Skipped, alwaysNan, 0});
    if (purpose == Purpose::Prepare && !best.failure)
      rehearsal.prepare(best.recipe.instantiate(subject.machine, seed, 0));
    if (!best.recipe.step.signature.empty())
      for (const Node *placeholder : best.recipe.undeclared)
        result.notes.push_back(say("{0} needs the placeholder {1}, which it does not list; it was "
                                   "fed generated values",
                                   title, *placeholder));
    standIns.insert_range(best.recipe.standIns);
    if (purpose == Purpose::Repeat)
      elementCount += best.elementCount;
    recipes.emplace_back(purpose, std::move(best.recipe));
  }

  std::vector<const Node *> nodesOf(const Recipe &recipe) const {
    ScenarioStep step = recipe.step;
    for (const std::string &name : llvm::make_first_range(recipe.inputs))
      if (!name.empty())
        step.feeds.push_back({name, {}});
    return nodesRunBy(subject.graph, entrances.resolve(step));
  }

  bool writes(const Recipe &recipe) const { return changesVariables(nodesOf(recipe)); }

  /// A fix keeps the name of a write for a read that follows it, which no step needs. Such a read
  /// is run too, unless that would bring in a write which the step itself has lost.
  void runKeptNames(const Recipe &recipe, ScenarioStep &step) const {
    const Body *other = fixed.findBody(step.function);
    Plan::Ends ends;
    if (!other || other->result ||
        attempt([&] { ends = fixed.resolve(Renamings(entrances, fixed).follow(step)); }))
      return;
    llvm::DenseSet<const Node *> needed(llvm::from_range, nodesNeededBy(ends));
    auto isFree = [&](const Node &node, auto &self, int depth) -> bool {
      if (needed.contains(&node))
        return true;
      bool isReady =
          depth > 0 && impactOf(node) == Plan::Impact::None && node.role() != Role::Placeholder;
      node.forEachPredecessor(
          [&](const Node &before) { isReady = isReady && self(before, self, depth - 1); });
      return isReady;
    };
    // A RefIdentity passes on a variable that is not initialised, which a read cannot.
    auto onlyPassesRef = [](const Node &node) {
      return node.role() == Role::Identity && !node.outputs.empty() && node.outputs.front().isRef();
    };
    for (const Node *node : nodesOf(recipe))
      if (node->body->kind == BodyKind::Graph && node->hasName && !readsWholeVariable(*node) &&
          !onlyPassesRef(*node))
        if (const Node *kept = fixed.findNode(*other, node->name);
            kept && readsWholeVariable(*kept) && isFree(*kept, isFree, /*depth=*/3))
          step.targets.push_back(node->name.str());
  }

  void schedule(Purpose purpose, unsigned round) {
    for (const auto &[own, recipe] : recipes) {
      if (own != purpose)
        continue;
      Trial trial{.step = recipe.instantiate(subject.machine, seed, round),
                  .isPreparation = purpose != Purpose::Repeat && purpose != Purpose::Observe};
      if (round == 0)
        runKeptNames(recipe, trial.step);
      if (purpose == Purpose::Reset)
        for (const Node *node : nodesOf(recipe))
          if (isInitializer(node))
            trial.cleared.emplace_back(
                Entrances::nameOfVariable(*node->inputs.front().value->node));

      add(std::move(trial));
    }
  }

  /// Other steps may take what a blocked one waits for. So it is run once more, after those that
  /// take nothing there have been run as often as it wants elements.
  void supply(const Recipe &blocked, const Node &taker) {
    std::int64_t wanted = taker.inputs.size() > 1 ? constantIn(taker.inputs[1]).value_or(1) : 1;
    for (unsigned round = 0; std::cmp_less_equal(round, std::min(wanted, mostSupplies)); ++round)
      for (const auto &[purpose, recipe] : recipes)
        if (purpose == Purpose::Repeat && !llvm::is_contained(nodesOf(recipe), &taker))
          add({.step = recipe.instantiate(subject.machine, seed, round)});
    add({.step = blocked.instantiate(subject.machine, seed, 0)});
  }

  void add(Trial trial) {
    trial.isAdded = result.areGiven;
    trial.seed = mixIn(seed, result.trials.size());
    result.trials.push_back(std::move(trial));
  }

  const Subject &subject;
  Entrances entrances;
  const Entrances &fixed;
  const Changes &changes;
  std::uint64_t seed;
  Rehearsal rehearsal;
  std::vector<std::pair<Purpose, Recipe>> recipes;
  /// The declared steps that block, each with the node at which it does.
  std::vector<std::pair<Recipe, const Node *>> starved;
  llvm::SetVector<const Node *> standIns;
  std::uint64_t elementCount = 0; ///< Of one round.
  Trials result;
};

} // namespace

Trials trialsOf(const Scenario &scenario, std::uint64_t seed) {
  Trials given{.areGiven = true};
  for (auto [index, step] : llvm::enumerate(scenario))
    given.trials.push_back({.step = step, .seed = mixIn(seed, index)});
  return given;
}

Trials inventTrials(const Subject &original, const Steps &steps, const Entrances &fixed,
                    const Changes &changes, std::uint64_t seed) {
  return Inventor(original, fixed, changes, seed)
      .invent(findPrograms({original.graph, original.signatures}, fixed, steps, changes), {});
}

Trials completeTrials(const Scenario &scenario, const Subject &original, const Steps &steps,
                      const Entrances &fixed, const Changes &changes, std::uint64_t seed) {
  Entrances entrances(original.graph, original.signatures);
  Trials given = trialsOf(scenario, seed);
  llvm::DenseSet<const Node *> reached;
  for (const ScenarioStep &step : scenario)
    if (std::optional<Obligation> obligation =
            obligationOf({Purpose::Repeat, step, Need::Always}, entrances, fixed, changes)) {
      reached.insert_range(obligation->changedNodes);
      given.obligations.push_back(std::move(*obligation));
    }

  std::vector<Draft> drafts = findPrograms(entrances, fixed, steps, changes);
  std::vector<std::string> omitted;
  llvm::erase_if(drafts, [&](const Draft &draft) {
    if (draft.need != Need::Always)
      return draft.purpose != Purpose::Prepare;
    std::optional<Obligation> obligation = obligationOf(draft, entrances, fixed, changes);
    bool isOmitted = obligation && llvm::any_of(obligation->changedNodes, [&](const Node *node) {
                       // The fixed graph has reads under old names, which only a fetch needs.
                       return !reached.contains(node) && !readsWholeVariable(*node);
                     });
    if (isOmitted)
      omitted.push_back(draft.step.title);
    return !isOmitted;
  });
  if (omitted.empty())
    return given;
  given.notes.push_back("the scenario does not reach every change in these, so they follow it on "
                        "generated inputs: " +
                        llvm::join(omitted, ", "));
  return Inventor(original, fixed, changes, seed).invent(std::move(drafts), std::move(given));
}

} // namespace tftidy::backend
