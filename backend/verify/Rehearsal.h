#pragma once

#include "backend/scenario/Player.h"
#include "backend/verify/Changes.h"
#include "backend/verify/Inputs.h"

namespace tftidy::backend {

/// A step, with what its inputs must look like.
struct Recipe {
  ScenarioStep instantiate(Machine &machine, std::uint64_t seed, unsigned round) const;

  ScenarioStep step; ///< With no feeds but those of constant value.
  /// By the name under which each is fed. The output of one of `step.standIns` has none.
  std::vector<std::pair<std::string, InputGuess>> inputs;
  /// The nodes that are not run, and whose outputs are among the inputs.
  std::vector<const Node *> standIns;
  /// The placeholders among the inputs that the step does not declare.
  std::vector<const Node *> undeclared;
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
    /// True if an op made a batch with no elements out of one that had some.
    bool hasEmptied = false;
    /// Each node that looked keys up, with its table.
    std::vector<std::pair<const Node *, std::shared_ptr<Object>>> lookups;

    bool isGood() const { return !failure && !givesNans; }
  };
  /// The best recipe that was found. `step` names any feeds that the model declares.
  Result rehearse(const ScenarioStep &step);
  /// The same, where more ops get generated outputs: a dequeue that blocks, an op that cannot parse
  /// generated strings, and one that has no lowering for these operands.
  Result rehearseWithMoreStandIns(const ScenarioStep &step);
  /// Takes the feeds of a user's step as the values of those tensors in later recipes.
  void learnFrom(const ScenarioStep &step);

  /// Runs a step that later ones rely on.
  std::optional<RunFailure> prepare(const ScenarioStep &step);
  Player &player() { return *current; }

private:
  Recipe firstRecipe(const ScenarioStep &step, llvm::ArrayRef<const Node *> standIns);
  void addStandIns(Recipe &recipe, llvm::ArrayRef<const Node *> stuck);
  InputGuess guessFor(const Value &value) const;
  Result rehearse(const ScenarioStep &step, bool isLastResort);
  Result useVocabularies(Result best);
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
