#include "verify/InputSearch.h"

#include "verify/Climbing.h"
#include "verify/InputMutations.h"
#include "verify/Outcome.h"
#include "verify/StandIns.h"
#include "verify/StepDiscovery.h"

namespace tftidy::backend {
namespace {

constexpr std::size_t mostStandIns = 60;

/// True for a dequeue, or the like on an accumulator.
bool takesElements(const Node &node) {
  return node.op->semantics.effects[0] == Effect::Take && !node.inputs.empty();
}

bool isBlockedDequeue(const RunFailure &failure) {
  return failure.kind == RunFailure::Kind::Blocked && takesElements(*failure.node);
}

/// True for an op that takes a string apart, or opens the file that it names.
bool parsesStrings(const Node &node) {
  return !node.call && !node.inputs.empty() && !node.outputs.empty() && !isRestore(&node) &&
         node.role() == Role::Compute && !node.inputs.front().value->isRef() &&
         findDType(node.inputs.front().value->dtype) == DType::String;
}

/// True if the node may well run in TensorFlow on real inputs.
bool isNoFaultOfGraph(const RunFailure &failure) {
  return isBlockedDequeue(failure) || failure.kind == RunFailure::Kind::Unsupported ||
         (!failure.isOfFetch && parsesStrings(*failure.node));
}

/// The ops before `node` whose outputs have as many elements as their strings have bytes.
std::vector<const Node *> decodersBefore(const Node &node) {
  std::vector<const Node *> nodes = nodesNeededBy({.targets = {&node}});
  llvm::erase_if(nodes, [](const Node *each) { return !each->is(ops::DecodeRaw); });
  return nodes;
}

bool isLookup(const NodeRun &run) {
  const OpSchema &semantics = run.node.op->semantics;
  return semantics.takes == StateKind::Table && semantics.effects[0] == Effect::Read &&
         run.inputs.size() > 1;
}

bool empties(const NodeRun &run) {
  return !run.inputs.empty() && !run.outputs.empty() && run.outputs.front() &&
         run.outputs.front().rank() > 2 && run.outputs.front().count() == 0 && run.inputs.front() &&
         run.inputs.front().count() > 0;
}

/// True if what fills the queue of a dequeue is run by threads of the user's, or cannot be run.
bool endsPipeline(const Node &dequeue, const LoadedModel &model) {
  const Value &queue = *dequeue.inputs.front().value;
  return llvm::any_of(model.graph.references,
                      [&](const Reference &r) {
                        return r.owner == "queue_runners" && r.node == queue.node;
                      }) ||
         llvm::any_of(queue.uses, [&](const Use &use) {
           return use.node->op->semantics.effects[0] == Effect::Put &&
                  !unrunnableNodes(model.graph, {.targets = {use.node}}, model.ops).empty();
         });
}

} // namespace

ScenarioStep InputSpec::instantiate(DeviceContext &machine, std::uint64_t seed,
                                    unsigned round) const {
  ScenarioStep made = step;
  for (const auto &[name, guess] : inputs) {
    Tensor value = guess.make(machine, seed, round);
    if (!name.empty()) {
      made.feeds.push_back({name, std::move(value)});
      continue;
    }
    const Node &node = *guess.value->node;
    for (ScenarioStep::StandIn &standIn : made.standIns)
      if (standIn.node == node.name && standIn.isOp == node.isOp() &&
          standIn.function == node.body->functionName)
        standIn.outputs[guess.value->port] = value;
  }
  return made;
}

InputSearch::InputSearch(const LoadedModel &model, const Changes &changes, std::uint64_t seed,
                         llvm::ArrayRef<InputHint> given)
    : model(model), changes(changes), seed(seed), current(std::in_place, model),
      hints(resolveHints(given, current->entrances)) {
  for (const Value *value : llvm::make_first_range(hints))
    if (const Node &node = makerOf(*value->node);
        node.role() != Role::Placeholder && node.kind != NodeKind::Argument &&
        canRun(node, model.ops) && !takesElements(node) && !canCutAt(node, model.graph, changes))
      failMachine("{0} cannot be an input, as it follows a change, or is in a branch or a loop",
                  *value);
}

std::optional<RunFailure> InputSearch::prepare(const ScenarioStep &step) {
  std::optional<RunFailure> failure = attempt([&] {
    current->check(step);
    current->play(step, seed);
  });
  if (!failure)
    preparations.push_back(step);
  return failure;
}

InputSpec InputSearch::firstRecipe(const ScenarioStep &step,
                                   llvm::ArrayRef<const Node *> standIns) {
  const NameResolver &resolver = current->entrances;
  ExecutionPlan::Ends ends = resolver.resolve(step);
  InputSpec spec{.step = step};
  spec.step.feeds.clear();
  llvm::DenseMap<const Value *, std::string> declared;
  for (auto [feed, value] : llvm::zip(step.feeds, ends.feeds))
    declared[value] = feed.name;

  llvm::DenseSet<const void *> seen(llvm::from_range,
                                    llvm::drop_begin(ends.feeds, step.feeds.size()));
  llvm::SmallVector<const Node *> pending(ends.targets.begin(), ends.targets.end());
  auto need = [&](const Value &value) {
    if (!seen.insert(&value).second)
      return;
    const Node &node = *value.node;
    const Node &maker = makerOf(node);
    bool isStoodIn = !declared.contains(&value) &&
                     (llvm::is_contained(standIns, &maker) || !canRun(maker, model.ops)) &&
                     isGenerated(value) && canCutAt(maker, model.graph, changes);
    bool isOpen = node.role() == Role::Placeholder || node.kind == NodeKind::Argument ||
                  isStoodIn || (hints.contains(&value) && canCutAt(maker, model.graph, changes));
    std::string name = declared.contains(&value) ? declared[&value] : resolver.nameOf(value);
    if ((!isOpen && !declared.contains(&value)) || name.empty())
      return pending.push_back(&node);

    // A model may restore only what it has saved, so both get the same name.
    if (llvm::any_of(model.graph.references, [&](const Reference &r) {
          return r.kind == ReferenceKind::SaverFilename && r.node == &node;
        }))
      return spec.step.feeds.push_back({name, Tensor::ofString("model")});
    spec.inputs.emplace_back(name, guessFor(value));
    if (hints.contains(&value))
      return;
    if (declared.contains(&value))
      spec.inputs.back().second.fitToKey(name);
    else if (node.role() == Role::Placeholder)
      spec.undeclared.push_back(&node);
    if (isStoodIn && !llvm::is_contained(spec.standIns, &maker))
      spec.standIns.push_back(&maker);
  };
  for (const Value *fetch : ends.fetches)
    need(*fetch);
  while (!pending.empty()) {
    const Node &node = *pending.pop_back_val();
    if (!seen.insert(&node).second)
      continue;
    for (const Input &input : node.inputs)
      need(*input.value);
    for (const Node *control : node.controls) {
      if (control->role() == Role::Placeholder && !control->outputs.empty())
        need(control->outputs.front());
      else
        pending.push_back(control);
    }
  }
  addStandIns(spec, standIns);
  repeatExamples(spec);
  return spec;
}

/// A graph may fix a batch on which one step takes minutes. Convolutions do the work for examples
/// that repeat only once.
void InputSearch::repeatExamples(InputSpec &spec) {
  constexpr std::int64_t largeBatch = 1 << 21;
  constexpr std::int64_t distinctExamples = 2;
  auto guesses = llvm::make_second_range(spec.inputs);
  auto images = llvm::find_if(guesses, [](const InputGuess &guess) {
    return guess.shape.rank() >= 4 && guess.shape.count() >= largeBatch &&
           guess.shape.front() >= 2 * distinctExamples && !guess.fixedValue;
  });
  if (images == guesses.end())
    return;
  hasRepeatedExamples = true;
  for (InputGuess &guess : guesses)
    if (!guess.shape.empty() && guess.shape.front() == (*images).shape.front())
      guess.distinctRows = distinctExamples;
}

InputGuess InputSearch::guessFor(const Value &value) const {
  if (auto known = learnt.find(&value); known != learnt.end())
    return known->second;
  InputGuess guess(value);
  if (auto hint = hints.find(&value); hint != hints.end()) {
    guess.isGiven = true;
    guess.declared = guess.shape = hint->second.shape;
    llvm::replace(guess.shape, std::int64_t{-1}, openSize);
    const Tensor &given = hint->second.value;
    if (given && given.dtype() != guess.dtype && !(isReal(given.dtype()) && isReal(guess.dtype)))
      failMachine("{0} is of {1}, and is fed {2}", value, guess.dtype, given);
    guess.fixedValue = given ? model.machine.cast(given, guess.dtype) : given;
  }
  return guess;
}

/// Adds a stand-in for each op that the step needs and that cannot run, once its inputs are fed.
void InputSearch::addStandIns(InputSpec &spec, llvm::ArrayRef<const Node *> stuck) {
  ScenarioStep step = spec.step;
  for (const std::string &name : llvm::make_first_range(spec.inputs))
    step.feeds.push_back({name, {}});
  for (const Node *node : nodesRunBy(model.graph, current->entrances.resolve(step))) {
    const Node &maker = makerOf(*node);
    if ((!llvm::is_contained(stuck, &maker) && canRun(maker, model.ops)) ||
        !canStandIn(maker, changes, takesElements(maker) && canRun(maker, model.ops)))
      continue;
    spec.step.standIns.push_back(standInFor(*node));
    for (const Value &output : node->outputs)
      if (isGenerated(output))
        spec.inputs.emplace_back("", guessFor(output));
    if (!llvm::is_contained(spec.standIns, &maker))
      spec.standIns.push_back(&maker);
  }
}

void InputSearch::learnFrom(const ScenarioStep &step) {
  std::ignore = attempt([&] {
    for (auto [feed, value] : llvm::zip(step.feeds, current->entrances.resolve(step).feeds)) {
      InputGuess guess(*value);
      guess.shape = feed.value.shape();
      guess.fixedValue = feed.value;
      learnt.insert_or_assign(value, guess);
    }
  });
}

InputSearch::Result InputSearch::tryOut(InputSpec spec) {
  Result result{.recipe = std::move(spec)};
  bool hasWritten = false;
  llvm::DenseSet<const Node *> nodesRun;
  current->session.onRun = [&](const NodeRun &run) {
    ++result.opCount;
    result.progress += nodesRun.insert(&run.node).second;
    for (const Tensor &input : run.inputs)
      result.elementCount += input ? input.count() : 0;
    hasWritten |= !current->session.written.empty();
    result.hasEmptied |= empties(run);
    if (isLookup(run) && !llvm::is_contained(llvm::make_first_range(result.lookups), &run.node))
      result.lookups.emplace_back(&run.node, run.inputs.front().onlyObject());
  };
  result.failure = attempt([&] {
    ScenarioStep step = result.recipe.instantiate(model.machine, seed, 0);
    current->check(step);
    for (auto [name, value] : llvm::zip(step.fetches, current->play(step, seed)))
      if (hasNan(value))
        result.nanFetches.push_back(name);
    result.givesNans = !result.nanFetches.empty();
  });
  current->session.onRun = nullptr;
  // A NaN in a variable would spoil every later try.
  if (hasWritten && !result.isOverBudget() &&
      llvm::any_of(current->session.objects(), [](const auto &entry) {
        return llvm::any_of(entry.second->contents(), hasNan);
      })) {
    result.givesNans = true;
    current.emplace(model);
    for (const ScenarioStep &step : preparations)
      if (std::optional<RunFailure> failure = attempt([&] { current->play(step, seed); }))
        result.failure = failure;
  }
  return result;
}

InputSearch::Result InputSearch::improve(InputSpec first) {
  return climb(std::move(first), [&](InputSpec spec) { return tryOut(std::move(spec)); });
}

/// Generated keys are in no table, so they would reach only its default, which may be no index.
InputSearch::Result InputSearch::useVocabularies(Result best) {
  llvm::DenseSet<const Node *> tried;
  while (true) {
    auto next = llvm::find_if(best.lookups, [&](auto &use) { return !tried.contains(use.first); });
    if (next == best.lookups.end())
      return best;
    tried.insert(next->first);
    std::vector<Tensor> entries = next->second->contents();
    if (entries.empty() || entries.front().rank() != 1 || entries.front().count() == 0 ||
        (best.isGood() && entries.front().dtype() != DType::String))
      continue;
    std::optional<InputSpec> spec =
        withVocabulary(best.recipe, *next->first, entries.front(), best.isGood());
    if (!spec)
      continue;
    Result result = improve(std::move(*spec));
    if (result.isGood() || (best.failure && result.progress >= best.progress))
      best = std::move(result);
  }
}

InputSearch::Result InputSearch::findInputs(const ScenarioStep &step) {
  return findInputs(step, /*isLastResort=*/false);
}

InputSearch::Result InputSearch::findInputsWithMoreStandIns(const ScenarioStep &step) {
  return findInputs(step, /*isLastResort=*/true);
}

InputSearch::Result InputSearch::findInputs(const ScenarioStep &step, bool isLastResort) {
  std::vector<const Node *> standIns;
  while (true) {
    Result result;
    if (std::optional<RunFailure> failure =
            attempt([&] { result.recipe = firstRecipe(step, standIns); }))
      return {.recipe = {.step = step}, .failure = failure};
    result = useVocabularies(improve(std::move(result.recipe)));
    if (!result.failure)
      for (const InputGuess &guess : llvm::make_second_range(result.recipe.inputs))
        learnt.insert_or_assign(guess.value, guess);

    const Node *stuck = result.failure ? result.failure->node : nullptr;
    if (!stuck || standIns.size() >= mostStandIns)
      return result;
    std::vector<const Node *> more;
    if (isLastResort ? isNoFaultOfGraph(*result.failure)
                     : isBlockedDequeue(*result.failure) && endsPipeline(*stuck, model))
      more = {stuck};
    else if (isLastResort)
      more = decodersBefore(*stuck);
    llvm::erase_if(more, [&](const Node *node) { return llvm::is_contained(standIns, node); });
    if (more.empty())
      return result;
    llvm::append_range(standIns, more);
  }
}

} // namespace tftidy::backend
