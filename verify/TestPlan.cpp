#include "verify/TestPlan.h"

#include "backend/executor/Executor.h"
#include "verify/InputSearch.h"
#include "verify/Outcome.h"
#include "verify/Renamings.h"
#include "verify/StepDiscovery.h"

#include "llvm/ADT/SetVector.h"

namespace tftidy::backend {
namespace {

using Need = StepTemplate::Need;
using Purpose = StepTemplate::Purpose;
using Status = Verification::Step::Status;

/// Each round is one more chance to take a rare branch, so small models get more of them.
constexpr unsigned fewRounds = 4;
constexpr unsigned manyRounds = 12;
constexpr std::uint64_t fewElements = 100'000;
constexpr std::uint64_t tooManyElements = 1'000'000'000; ///< For a second round.
constexpr std::int64_t mostSupplies = 64;

constexpr const char *alwaysNan = "it gives NaNs on every input that was tried";

/// How far back from a read `addsNoEffects` looks.
constexpr int longestReadChain = 3;

/// True if running `node` beside `needed` adds only a chain of at most `depth` nodes that change no
/// state and need no feed.
bool addsNoEffects(const Node &node, const llvm::DenseSet<const Node *> &needed, int depth) {
  if (needed.contains(&node))
    return true;
  if (depth == 0 || impactOf(node) != ExecutionPlan::Impact::None ||
      node.role() == Role::Placeholder)
    return false;
  bool areAllHarmless = true;
  node.forEachPredecessor([&](const Node &before) {
    areAllHarmless = areAllHarmless && addsNoEffects(before, needed, depth - 1);
  });
  return areAllHarmless;
}

/// True for an assignment to a variable of what a restore op gives.
bool restoresVariable(const Node &node) {
  if (node.call || node.op->semantics.effects[0] != Effect::Assign || node.inputs.size() != 2 ||
      !isVariable(*node.inputs.front().value->node) || isConditional(node))
    return false;
  const Node *source = node.inputs.back().value->node;
  if (source->role() == Role::Identity && !source->inputs.empty())
    source = source->inputs.front().value->node;
  return isRestore(source);
}

class TestGenerator {
public:
  TestGenerator(const LoadedModel &model, const NameResolver &fixed, const Changes &changes,
                std::uint64_t seed, llvm::ArrayRef<InputHint> hints)
      : model(model), resolver(model.graph, model.signatures), fixed(fixed), changes(changes),
        seed(seed), search(model, changes, seed, hints) {}

  /// Adds trials for `candidates` to those that are `given`, which may be none.
  TestPlan generate(std::vector<StepTemplate> candidates, TestPlan given) {
    result = std::move(given);
    for (const ScenarioStep &step : search.player().loadingSteps())
      if (std::optional<RunFailure> failure = search.prepare(step))
        throw failureOfStep(step, *failure);
    for (const Trial &trial : result.trials)
      if (!search.prepare(trial.step))
        search.learnFrom(trial.step);
    initialiseVariables();

    llvm::stable_sort(candidates, [](const StepTemplate &a, const StepTemplate &b) {
      return a.purpose < b.purpose;
    });
    // The budget goes first to the steps that the verdict needs.
    auto mayWait = [&](const StepTemplate &candidate) {
      return candidate.purpose != Purpose::Prepare &&
             !obligationOf(candidate, resolver, fixed, changes);
    };
    auto firstOther =
        llvm::find_if(candidates, [](auto &each) { return each.purpose != Purpose::Prepare; });
    auto endOfRepeats = std::find_if(firstOther, candidates.end(),
                                     [](auto &each) { return each.purpose != Purpose::Repeat; });
    std::stable_partition(firstOther, endOfRepeats, std::not_fn(mayWait));
    for (const StepTemplate &candidate : candidates)
      findInputs(candidate);

    schedule(Purpose::Prepare, 0);
    unsigned rounds = elementCount <= fewElements ? manyRounds : fewRounds;
    for (unsigned round = 0; round < (elementCount < tooManyElements ? rounds : 1); ++round) {
      schedule(Purpose::Repeat, round);
      if (round == 0)
        schedule(Purpose::Save, 0);
    }
    for (const auto &[spec, taker] : starved)
      supply(spec, *taker);

    schedule(Purpose::Observe, 0);
    schedule(Purpose::Reset, 0);
    if (!standIns.empty())
      result.notes.push_back("not run, and given generated outputs in both graphs: " +
                             spellOps(standIns.getArrayRef()));
    if (search.hasRepeatedExamples)
      result.notes.emplace_back("a large batch of images was made of two examples, repeated");
    return std::move(result);
  }

private:
  std::vector<const Node *> uninitialised() {
    std::vector<const Node *> variables;
    Session &session = search.player().session;
    for (const Node *node : model.graph.nodes)
      if (isVariable(*node) && !NameResolver::nameOfVariable(*node).empty())
        std::ignore = attempt([&] {
          // A ref variable with no elements needs no initialiser, but a resource does.
          const Variable &variable = session.variableOf(*node);
          if (!variable.isInitialized() || (!variable.wasAssigned() && initializerOf(*node)))
            variables.push_back(node);
        });
    return variables;
  }

  bool prepare(ScenarioStep step) {
    if (std::optional<RunFailure> failure = search.prepare(step)) {
      if (failure->isOverBudget)
        throw std::move(*failure);
      return false;
    }
    add({.step = std::move(step), .isPreparation = true});
    return true;
  }

  /// False for a bare graph with no saver.
  bool expectsCheckpoint() const { return model.graph.traits.isLoadedAsAWhole || hasSaver(model); }

  /// By their initialisers, together or else one by one; and failing that, with generated values.
  void initialiseVariables() {
    ScenarioStep all{.title = "initialising the variables"};
    const Body *graph = resolver.findBody("");
    const Body *other = fixed.findBody("");
    for (const Node *variable : uninitialised())
      if (const Node *node = initializerOf(*variable); node && node->body == graph &&
                                                       !graph->result && other &&
                                                       fixed.findNode(*other, node->name))
        all.targets.push_back(node->name.str());
    if (!all.targets.empty() && model.files.checkpoint.empty() && expectsCheckpoint())
      result.notes.push_back(
          formatMessage("there is no checkpoint, so initialisers set {0}; --checkpoint names one",
                        pluralize(all.targets.size(), "variable")));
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
              {NameResolver::nameOfVariable(*variable).str(), guess.make(model.machine, seed, 0)});
      });
    if (std::size_t number = rest.assignments.size(); number > 0 && prepare(std::move(rest)))
      result.notes.push_back(formatMessage("{0} had neither a checkpoint nor an initialiser",
                                           pluralize(number, "variable")));

    // What is left has no known shape, and its initialiser needs inputs or stand-ins.
    for (const Node *variable : uninitialised())
      if (const Node *node = initializerOf(*variable);
          node && llvm::is_contained(all.targets, node->name))
        if (InputSearch::Result best =
                search.findInputs({.title = all.title, .targets = {node->name.str()}});
            best.isGood() && prepare(best.recipe.instantiate(model.machine, seed, 0)))
          standIns.insert_range(best.recipe.standIns);
  }

  /// Moves the roots that `failure` keeps from running out of `step`, into steps of their own.
  /// False if it keeps all of them or none.
  bool setAside(ScenarioStep &step, const RunFailure &failure,
                std::vector<ScenarioStep> &others) const {
    std::size_t roots = step.fetches.size() + step.targets.size();
    if (!step.signature.empty() || !step.function.empty() || roots < 2)
      return false;
    auto isAffected = [&](const std::string &name) {
      ExecutionPlan::Ends ends = resolver.resolve({.targets = {name}});
      return failure.node ? llvm::is_contained(nodesRunBy(model.graph, ends), failure.node)
                          : !unrunnableNodes(model.graph, ends, model.ops).empty();
    };
    ScenarioStep kept = step;
    ScenarioStep affected{.title = step.title};
    auto partition = [&](std::vector<std::string> &names, std::vector<std::string> &failing) {
      auto firstFailing = std::ranges::stable_partition(names, std::not_fn(isAffected)).begin();
      failing.assign(firstFailing, names.end());
      names.erase(firstFailing, names.end());
    };
    partition(kept.fetches, affected.fetches);
    partition(kept.targets, affected.targets);
    std::size_t left = kept.fetches.size() + kept.targets.size();
    if (left == 0 || left == roots)
      return false;
    affected.title =
        quote((affected.fetches.empty() ? affected.targets : affected.fetches).front());
    if (roots - left > 1)
      affected.title += formatMessage(" and {0} more", roots - left - 1);
    others.push_back(std::move(affected));
    step = std::move(kept);
    return true;
  }

  /// A step that gives a NaN is no evidence, so the fetches that give one are dropped from it.
  void setNansAside(InputSearch::Result &best, Need need) {
    ScenarioStep &step = best.recipe.step;
    if (best.nanFetches.empty() || best.nanFetches.size() == step.fetches.size())
      return;
    llvm::erase_if(step.fetches,
                   [&](auto &name) { return llvm::is_contained(best.nanFetches, name); });
    for (const std::string &name : best.nanFetches) {
      ScenarioStep alone{.title = formatMessage("{0} of {1}", quote(name), step.title),
                         .function = step.function,
                         .signature = step.signature,
                         .fetches = {name}};
      result.leftOut.push_back({alone.title, Status::Skipped, alwaysNan, 0});
      oblige({Purpose::Observe, std::move(alone), std::min(need, Need::IfUncovered)});
    }
  }

  void oblige(const StepTemplate &candidate) {
    if (std::optional<Obligation> obligation = obligationOf(candidate, resolver, fixed, changes))
      result.obligations.push_back(std::move(*obligation));
  }

  /// A tensor in a loop, or in a branch that may not be taken, can be run but not fetched.
  bool demote(ScenarioStep &step, const RunFailure &failure) const {
    if (!failure.isOfFetch || !step.signature.empty() || !step.function.empty())
      return false;
    assert(failure.node && "a failed fetch names its node");
    const Body &body = *failure.node->body;
    std::size_t before = step.fetches.size();
    llvm::erase_if(step.fetches,
                   [&](auto &name) { return resolver.findNode(body, name) == failure.node; });
    step.targets.push_back(failure.node->name.str());
    return step.fetches.size() < before;
  }

  void findInputs(const StepTemplate &candidate) {
    if (!candidate.obstacle.empty()) {
      oblige(candidate);
      return result.leftOut.push_back(
          {candidate.step.title, Status::Skipped, candidate.obstacle, 0});
    }
    std::vector<ScenarioStep> pending = {candidate.step};
    while (!pending.empty()) {
      ScenarioStep step = std::move(pending.back());
      pending.pop_back();
      InputSearch::Result best = search.findInputs(step);
      while (best.failure && !best.isOverBudget() &&
             (demote(step, *best.failure) || setAside(step, *best.failure, pending)))
        best = search.findInputs(step);
      oblige({candidate.purpose, step, candidate.need});
      std::optional<InputSearch::Result> lastResort;
      if (best.failure && best.failure->node && !best.isOverBudget() &&
          candidate.need != Need::Never)
        lastResort = search.findInputsWithMoreStandIns(step);
      // Another step may yet fill a queue, so a step that blocks is also run as it is.
      if (lastResort && !lastResort->failure) {
        if (best.failure->kind == RunFailure::Kind::Blocked)
          accept(candidate.purpose, std::move(best));
        best = std::move(*lastResort);
      }
      if (best.failure && best.failure->kind == RunFailure::Kind::Blocked && best.failure->node &&
          candidate.need == Need::Always)
        starved.emplace_back(best.recipe, best.failure->node);
      setNansAside(best, candidate.need);
      accept(candidate.purpose, std::move(best));
    }
  }

  void accept(Purpose purpose, InputSearch::Result best) {
    const std::string &title = best.recipe.step.title;
    // A queue may have been filled by the time that the step is really run.
    bool canBeRun = !best.failure || best.failure->kind == RunFailure::Kind::Graph ||
                    best.failure->kind == RunFailure::Kind::Blocked;
    if (best.isOverBudget())
      return result.leftOut.push_back({title, Status::Skipped, best.failure->cause, 0});
    if (!canBeRun)
      return result.leftOut.push_back({title, Status::Skipped, best.failure->message(), 0});
    if (best.givesNans && purpose == Purpose::Repeat && writes(best.recipe))
      return result.leftOut.push_back({title, Status::Skipped, alwaysNan, 0});
    if (purpose == Purpose::Prepare && !best.failure)
      search.prepare(best.recipe.instantiate(model.machine, seed, 0));
    if (!best.recipe.step.signature.empty())
      for (const Node *placeholder : best.recipe.undeclared)
        result.notes.push_back(
            formatMessage("{0} needs the placeholder {1}, which it does not list; it was "
                          "fed generated values",
                          title, *placeholder));
    standIns.insert_range(best.recipe.standIns);
    if (purpose == Purpose::Repeat)
      elementCount += best.elementCount;
    specs.emplace_back(purpose, std::move(best.recipe));
  }

  std::vector<const Node *> nodesOf(const InputSpec &spec) const {
    ScenarioStep step = spec.step;
    for (const std::string &name : llvm::make_first_range(spec.inputs))
      if (!name.empty())
        step.feeds.push_back({name, {}});
    return nodesRunBy(model.graph, resolver.resolve(step));
  }

  bool writes(const InputSpec &spec) const { return changesVariables(nodesOf(spec)); }

  /// A fix keeps the name of a write for a read that follows it, which no step needs. Such a read
  /// is run too, unless that would bring in a write which the step itself has lost.
  void runKeptNames(const InputSpec &spec, ScenarioStep &step) const {
    const Body *other = fixed.findBody(step.function);
    ExecutionPlan::Ends ends;
    if (!other || other->result ||
        attempt([&] { ends = fixed.resolve(Renamings(resolver, fixed).follow(step)); }))
      return;
    llvm::DenseSet<const Node *> needed(llvm::from_range, nodesNeededBy(ends));
    // A RefIdentity passes on a variable that is not initialised, which a read cannot.
    auto onlyPassesRef = [](const Node &node) {
      return node.role() == Role::Identity && !node.outputs.empty() && node.outputs.front().isRef();
    };
    for (const Node *node : nodesOf(spec))
      if (node->body->kind == BodyKind::Graph && node->hasName && !readsWholeVariable(*node) &&
          !onlyPassesRef(*node))
        if (const Node *kept = fixed.findNode(*other, node->name);
            kept && readsWholeVariable(*kept) && addsNoEffects(*kept, needed, longestReadChain))
          step.targets.push_back(node->name.str());
  }

  void schedule(Purpose purpose, unsigned round) {
    for (const auto &[own, spec] : specs) {
      if (own != purpose)
        continue;
      Trial trial{.step = spec.instantiate(model.machine, seed, round),
                  .isPreparation = purpose != Purpose::Repeat && purpose != Purpose::Observe};
      if (round == 0)
        runKeptNames(spec, trial.step);
      if (purpose == Purpose::Reset)
        for (const Node *node : nodesOf(spec))
          if (isInitializer(node) || restoresVariable(*node))
            trial.cleared.emplace_back(
                NameResolver::nameOfVariable(*node->inputs.front().value->node));

      add(std::move(trial));
    }
  }

  /// Other steps may drain the queue that `taker` dequeues from. So the blocked step is run once
  /// more, after those without `taker` have run once for each element that it needs.
  void supply(const InputSpec &blocked, const Node &taker) {
    std::int64_t wanted = taker.inputs.size() > 1 ? constantIn(taker.inputs[1]).value_or(1) : 1;
    for (unsigned round = 0; std::cmp_less_equal(round, std::min(wanted, mostSupplies)); ++round)
      for (const auto &[purpose, spec] : specs)
        if (purpose == Purpose::Repeat && !llvm::is_contained(nodesOf(spec), &taker))
          add({.step = spec.instantiate(model.machine, seed, round)});
    add({.step = blocked.instantiate(model.machine, seed, 0)});
  }

  void add(Trial trial) {
    trial.isAdded = result.areGiven;
    trial.seed = mixIn(seed, result.trials.size());
    result.trials.push_back(std::move(trial));
  }

  const LoadedModel &model;
  NameResolver resolver;
  const NameResolver &fixed;
  const Changes &changes;
  std::uint64_t seed;
  InputSearch search;
  std::vector<std::pair<Purpose, InputSpec>> specs;
  /// The declared steps that block, each with the node at which it does.
  std::vector<std::pair<InputSpec, const Node *>> starved;
  llvm::SetVector<const Node *> standIns;
  std::uint64_t elementCount = 0; ///< Of one round.
  TestPlan result;
};

} // namespace

TestPlan testPlanOf(const Scenario &scenario, std::uint64_t seed) {
  TestPlan given{.areGiven = true};
  for (auto [index, step] : llvm::enumerate(scenario))
    given.trials.push_back({.step = step, .seed = mixIn(seed, index)});
  return given;
}

TestPlan generateTests(const LoadedModel &original, const Steps &steps, const NameResolver &fixed,
                       const Changes &changes, std::uint64_t seed,
                       llvm::ArrayRef<InputHint> hints) {
  return TestGenerator(original, fixed, changes, seed, hints)
      .generate(discoverSteps({original.graph, original.signatures}, fixed, steps, changes), {});
}

TestPlan completeTests(const Scenario &scenario, const LoadedModel &original, const Steps &steps,
                       const NameResolver &fixed, const Changes &changes, std::uint64_t seed,
                       llvm::ArrayRef<InputHint> hints) {
  NameResolver resolver(original.graph, original.signatures);
  resolveHints(hints, resolver);
  TestPlan given = testPlanOf(scenario, seed);
  llvm::DenseSet<const Node *> reached;
  for (const ScenarioStep &step : scenario)
    if (std::optional<Obligation> obligation =
            obligationOf({Purpose::Repeat, step, Need::Always}, resolver, fixed, changes)) {
      reached.insert_range(obligation->changedNodes);
      given.obligations.push_back(std::move(*obligation));
    }

  std::vector<StepTemplate> candidates = discoverSteps(resolver, fixed, steps, changes);
  std::vector<std::string> omitted;
  llvm::erase_if(candidates, [&](const StepTemplate &candidate) {
    if (candidate.need != Need::Always)
      return candidate.purpose != Purpose::Prepare;
    std::optional<Obligation> obligation = obligationOf(candidate, resolver, fixed, changes);
    bool isOmitted = obligation && llvm::any_of(obligation->changedNodes, [&](const Node *node) {
                       // The fixed graph has reads under old names, which only a fetch needs.
                       return !reached.contains(node) && !readsWholeVariable(*node);
                     });
    if (isOmitted)
      omitted.push_back(candidate.step.title);
    return !isOmitted;
  });
  if (omitted.empty())
    return given;
  given.notes.push_back("the scenario does not reach every change in these, so they follow it on "
                        "generated inputs: " +
                        llvm::join(omitted, ", "));
  return TestGenerator(original, fixed, changes, seed, hints)
      .generate(std::move(candidates), std::move(given));
}

} // namespace tftidy::backend
