#include "backend/verify/Rehearsal.h"

#include "backend/verify/Corrections.h"
#include "backend/verify/Outcome.h"

namespace tftidy::backend {
namespace {

constexpr int mostTries = 60;

/// True if what fills the queue of a dequeue is run by threads of the user's, or cannot be run.
bool endsPipeline(const Node &dequeue, const Subject &subject) {
  if (!dequeue.op->name.starts_with("QueueDequeue") || dequeue.inputs.empty())
    return false;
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
  for (const auto &[name, guess] : inputs)
    made.feeds.push_back({name, guess.make(machine, seed, round)});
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
    const Node &maker =
        node.kind == NodeKind::Output && !node.controls.empty() ? *node.controls.front() : node;
    bool isStoodIn = !declared.contains(&value) && !changes.contains(maker) &&
                     (llvm::is_contained(standIns, &maker) || !canRun(maker, subject.ops));
    std::optional<DType> dtype = findDType(elementTypeOf(value));
    bool isOpen = node.role() == Role::Placeholder || node.kind == NodeKind::Argument ||
                  (isStoodIn && dtype && !holdsObjects(*dtype) && !value.isRef());
    std::string name = declared.contains(&value) ? declared[&value] : entrances.nameOf(value);
    if ((!isOpen && !declared.contains(&value)) || name.empty())
      return pending.push_back(&node);

    // A model may restore only what it has saved, so both get the same name.
    if (llvm::any_of(subject.graph.references, [&](const Reference &r) {
          return r.kind == ReferenceKind::SaverFilename && r.node == &node;
        }))
      return recipe.step.feeds.push_back({name, Tensor::ofString("model")});
    auto known = learnt.find(&value);
    recipe.inputs.emplace_back(name, known == learnt.end() ? InputGuess(value) : known->second);
    if (declared.contains(&value))
      recipe.inputs.back().second.fitToKey(name);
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
  return recipe;
}

Rehearsal::Result Rehearsal::tryOut(Recipe recipe) {
  Result result{.recipe = std::move(recipe)};
  bool hasWritten = false;
  current->session.onRun = [&](const NodeRun &run) {
    ++result.opCount;
    for (const Tensor &input : run.inputs)
      result.elementCount += input ? input.count() : 0;
    hasWritten |= !current->session.written.empty();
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
    for (Recipe &candidate : correctionsFor(best.recipe, best.failure)) {
      if (triesLeft-- <= 0)
        return best;
      Result result = tryOut(std::move(candidate));
      if (result.isGood() || (best.failure && (!result.failure || result.opCount > best.opCount))) {
        best = std::move(result);
        hasImproved = true;
        break;
      }
    }
  }
  return best;
}

Rehearsal::Result Rehearsal::rehearse(const ScenarioStep &step) {
  std::vector<const Node *> standIns;
  while (true) {
    Result result;
    if (std::optional<RunFailure> failure =
            attempt([&] { result.recipe = firstRecipe(step, standIns); }))
      return {.recipe = {.step = step}, .failure = failure};
    result = improve(tryOut(std::move(result.recipe)));
    if (!result.failure)
      for (const InputGuess &guess : llvm::make_second_range(result.recipe.inputs))
        learnt.insert_or_assign(guess.value, guess);

    const Node *stuck = result.failure ? result.failure->node : nullptr;
    if (!stuck || result.failure->kind != RunFailure::Kind::Blocked ||
        llvm::is_contained(standIns, stuck) || !endsPipeline(*stuck, subject))
      return result;
    standIns.push_back(stuck);
  }
}

} // namespace tftidy::backend
