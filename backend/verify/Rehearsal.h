#pragma once

#include "backend/scenario/Player.h"
#include "backend/verify/Changes.h"
#include "backend/verify/Inputs.h"

namespace tftidy::backend {

/// A step, with what its inputs must look like.
struct Recipe {
  ScenarioStep instantiate(Machine &machine, std::uint64_t seed, unsigned round) const;

  ScenarioStep step; ///< With no feeds but those of constant value.
  /// By the name under which each is fed.
  std::vector<std::pair<std::string, InputGuess>> inputs;
  /// The nodes that are not run, and whose outputs are among the inputs.
  std::vector<const Node *> standIns;
};

/// Finds inputs on which a step runs, by trying them on a copy of the original's state that is
/// then thrown away.
class Rehearsal {
public:
  Rehearsal(const Subject &subject, const Changes &changes, std::uint64_t seed);

  struct Result {
    Recipe recipe;
    std::optional<RunFailure> failure;
    bool givesNans = false;
    std::vector<std::string> nanFetches;
    std::uint64_t opCount = 0;      ///< How far it came.
    std::uint64_t elementCount = 0; ///< What its ops were given, as a measure of its cost.

    bool isGood() const { return !failure && !givesNans; }
  };
  /// The best recipe that was found. `step` names any feeds that the model declares.
  Result rehearse(const ScenarioStep &step);

  /// Runs a step that later ones rely on.
  std::optional<RunFailure> prepare(const ScenarioStep &step);
  Player &player() { return *current; }

private:
  Recipe firstRecipe(const ScenarioStep &step, llvm::ArrayRef<const Node *> standIns);
  Result tryOut(Recipe recipe);
  Result improve(Result result);

  const Subject &subject;
  const Changes &changes;
  std::uint64_t seed;
  std::optional<Player> current;
  Scenario preparations;
  /// What has worked for an earlier step.
  llvm::DenseMap<const Value *, InputGuess> learnt;
};

} // namespace tftidy::backend
