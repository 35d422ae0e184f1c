#include "verify/Witness.h"

namespace tftidy::backend {

Witness findWitness(const LoadedModel &model, const TestPlan &plan, const Node &first,
                    const Node &second) {
  ModelUnderTest sides[] = {{model, 0}, {model, 0}};
  const Node *lasts[] = {&second, &first};
  auto isEither = [&](const Node &node) { return &node == &first || &node == &second; };
  std::string obstacle = "no step that could be run holds both nodes";
  for (Trial trial : plan.trials) {
    std::vector<const Node *> nodes =
        trial.step.assignments.empty()
            ? nodesRunBy(model.graph, sides[0].player.entrances.resolve(trial.step))
            : std::vector<const Node *>();
    bool holdsBoth = llvm::is_contained(nodes, &first) && llvm::is_contained(nodes, &second);
    Outcome outcomes[2];
    for (int side : {0, 1}) {
      trial.latest = holdsBoth ? lasts[side] : nullptr;
      outcomes[side] = sides[side].play(trial, [&](const Node &node) {
        return isEither(node) && llvm::none_of(node.outputs, std::mem_fn(&Value::isRef));
      });
    }
    if (!holdsBoth)
      continue;
    if (std::optional<Difference> difference = compare(trial.step, outcomes[0], outcomes[1], {}))
      return {trial.step.title, std::move(*difference)};
    obstacle = outcomes[0].failure
                   ? outcomes[0].failure->message()
                   : "both orders gave the same values on the inputs that were tried";
  }
  fail("{0}", obstacle);
}

} // namespace tftidy::backend
