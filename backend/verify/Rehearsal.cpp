#include "backend/verify/Rehearsal.h"

#include "backend/verify/Corrections.h"
#include "backend/verify/Outcome.h"
#include "backend/verify/Programs.h"
#include "backend/verify/SizeSearch.h"
#include "backend/verify/StandIns.h"

namespace tftidy::backend {
namespace {

constexpr int mostTries = 60;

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
bool endsPipeline(const Node &dequeue, const Subject &subject) {
  const Value &queue = *dequeue.inputs.front().value;
  return llvm::any_of(subject.graph.references,
                      [&](const Reference &r) {
                        return r.owner == "queue_runners" && r.node == queue.node;
                      }) ||
         llvm::any_of(queue.uses, [&](const Use &use) {
           return use.node->op->semantics.effects[0] == Effect::Put &&
                  !unrunnableNodes(subject.graph, {.targets = {use.node}}, subject.ops).empty();
         });
}

} // namespace

ScenarioStep Recipe::instantiate(Machine &machine, std::uint64_t seed, unsigned round) const {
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

Rehearsal::Rehearsal(const Subject &subject, const Changes &changes, std::uint64_t seed)
    : subject(subject), changes(changes), seed(seed), current(std::in_place, subject) {}

std::optional<RunFailure> Rehearsal::prepare(const ScenarioStep &step) {
  std::optional<RunFailure> failure = attempt([&] {
    current->check(step);
    current->play(step, seed);
  });
  if (!failure)
    preparations.push_back(step);
  return failure;
}

Recipe Rehearsal::firstRecipe(const ScenarioStep &step, llvm::ArrayRef<const Node *> standIns) {
  const Entrances &entrances = current->entrances;
  Plan::Ends ends = entrances.resolve(step);
  Recipe recipe{.step = step};
  recipe.step.feeds.clear();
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
                     (llvm::is_contained(standIns, &maker) || !canRun(maker, subject.ops)) &&
                     isGenerated(value) && canCutAt(maker, subject.graph, changes);
    bool isOpen = node.role() == Role::Placeholder || node.kind == NodeKind::Argument || isStoodIn;
    std::string name = declared.contains(&value) ? declared[&value] : entrances.nameOf(value);
    if ((!isOpen && !declared.contains(&value)) || name.empty())
      return pending.push_back(&node);

    // A model may restore only what it has saved, so both get the same name.
    if (llvm::any_of(subject.graph.references, [&](const Reference &r) {
          return r.kind == ReferenceKind::SaverFilename && r.node == &node;
        }))
      return recipe.step.feeds.push_back({name, Tensor::ofString("model")});
    recipe.inputs.emplace_back(name, guessFor(value));
    if (declared.contains(&value))
      recipe.inputs.back().second.fitToKey(name);
    else if (node.role() == Role::Placeholder)
      recipe.undeclared.push_back(&node);
    if (isStoodIn && !llvm::is_contained(recipe.standIns, &maker))
      recipe.standIns.push_back(&maker);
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
  addStandIns(recipe, standIns);
  return recipe;
}

InputGuess Rehearsal::guessFor(const Value &value) const {
  auto known = learnt.find(&value);
  return known == learnt.end() ? InputGuess(value) : known->second;
}

/// For what the step still needs and cannot run, once its inputs are fed.
void Rehearsal::addStandIns(Recipe &recipe, llvm::ArrayRef<const Node *> stuck) {
  ScenarioStep step = recipe.step;
  for (const std::string &name : llvm::make_first_range(recipe.inputs))
    step.feeds.push_back({name, {}});
  for (const Node *node : nodesRunBy(subject.graph, current->entrances.resolve(step))) {
    const Node &maker = makerOf(*node);
    if ((!llvm::is_contained(stuck, &maker) && canRun(maker, subject.ops)) ||
        !canStandIn(maker, changes, takesElements(maker) && canRun(maker, subject.ops)))
      continue;
    recipe.step.standIns.push_back(standInFor(*node));
    for (const Value &output : node->outputs)
      if (isGenerated(output))
        recipe.inputs.emplace_back("", guessFor(output));
    if (!llvm::is_contained(recipe.standIns, &maker))
      recipe.standIns.push_back(&maker);
  }
}

void Rehearsal::learnFrom(const ScenarioStep &step) {
  std::ignore = attempt([&] {
    for (auto [feed, value] : llvm::zip(step.feeds, current->entrances.resolve(step).feeds)) {
      InputGuess guess(*value);
      guess.shape = feed.value.shape();
      guess.fixedValue = feed.value;
      learnt.insert_or_assign(value, guess);
    }
  });
}

Rehearsal::Result Rehearsal::tryOut(Recipe recipe) {
  Result result{.recipe = std::move(recipe)};
  bool hasWritten = false;
  current->session.onRun = [&](const NodeRun &run) {
    ++result.opCount;
    for (const Tensor &input : run.inputs)
      result.elementCount += input ? input.count() : 0;
    hasWritten |= !current->session.written.empty();
    result.hasEmptied |= empties(run);
    if (isLookup(run) && !llvm::is_contained(llvm::make_first_range(result.lookups), &run.node))
      result.lookups.emplace_back(&run.node, run.inputs.front().onlyObject());
  };
  result.failure = attempt([&] {
    ScenarioStep step = result.recipe.instantiate(subject.machine, seed, 0);
    current->check(step);
    for (auto [name, value] : llvm::zip(step.fetches, current->play(step, seed)))
      if (hasNan(value))
        result.nanFetches.push_back(name);
    result.givesNans = !result.nanFetches.empty();
  });
  current->session.onRun = nullptr;
  // A NaN in a variable would spoil every later try.
  if (hasWritten && llvm::any_of(current->session.objects(), [](const auto &entry) {
        return llvm::any_of(entry.second->contents(), hasNan);
      })) {
    result.givesNans = true;
    current.emplace(subject);
    for (const ScenarioStep &step : preparations)
      current->play(step, seed);
  }
  return result;
}

/// Climbs: a correction is kept if the step then comes further.
Rehearsal::Result Rehearsal::improve(Result best) {
  int triesLeft = mostTries;
  for (bool hasImproved = true; hasImproved && !best.isGood();) {
    hasImproved = false;
    if (best.failure && best.failure->kind != RunFailure::Kind::Graph)
      break;
    if (std::optional<Result> resized =
            searchImageSize(best, [&](Recipe recipe) { return tryOut(std::move(recipe)); })) {
      best = std::move(*resized);
      hasImproved = true;
      continue;
    }
    for (Recipe &candidate : correctionsFor(best.recipe, best.failure)) {
      if (triesLeft-- <= 0)
        return best;
      Result result = tryOut(std::move(candidate));
      // Images that are too small leave nothing to compare.
      if (result.hasEmptied && !best.hasEmptied && !result.failure)
        continue;
      if (result.isGood() || (best.failure && (!result.failure || result.opCount > best.opCount))) {
        best = std::move(result);
        hasImproved = true;
        break;
      }
    }
  }
  return best;
}

/// Generated keys are in no table, so they would reach only its default, which may be no index.
Rehearsal::Result Rehearsal::useVocabularies(Result best) {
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
    std::optional<Recipe> recipe =
        withVocabulary(best.recipe, *next->first, entries.front(), best.isGood());
    if (!recipe)
      continue;
    Result result = improve(tryOut(std::move(*recipe)));
    if (result.isGood() || (best.failure && result.opCount >= best.opCount))
      best = std::move(result);
  }
}

Rehearsal::Result Rehearsal::rehearse(const ScenarioStep &step) {
  return rehearse(step, /*isLastResort=*/false);
}

Rehearsal::Result Rehearsal::rehearseWithMoreStandIns(const ScenarioStep &step) {
  return rehearse(step, /*isLastResort=*/true);
}

Rehearsal::Result Rehearsal::rehearse(const ScenarioStep &step, bool isLastResort) {
  std::vector<const Node *> standIns;
  while (true) {
    Result result;
    if (std::optional<RunFailure> failure =
            attempt([&] { result.recipe = firstRecipe(step, standIns); }))
      return {.recipe = {.step = step}, .failure = failure};
    result = useVocabularies(improve(tryOut(std::move(result.recipe))));
    if (!result.failure)
      for (const InputGuess &guess : llvm::make_second_range(result.recipe.inputs))
        learnt.insert_or_assign(guess.value, guess);

    const Node *stuck = result.failure ? result.failure->node : nullptr;
    if (!stuck || llvm::is_contained(standIns, stuck) || standIns.size() == mostTries ||
        !(isLastResort ? isNoFaultOfGraph(*result.failure)
                       : isBlockedDequeue(*result.failure) && endsPipeline(*stuck, subject)))
      return result;
    standIns.push_back(stuck);
  }
}

} // namespace tftidy::backend
