#pragma once

#include "backend/scenario/ScenarioRunner.h"
#include "verify/Changes.h"
#include "verify/InputHints.h"
#include "verify/Inputs.h"

namespace tftidy::backend {

/// A step, with what its inputs must look like.
struct InputSpec {
  ScenarioStep instantiate(DeviceContext &machine, std::uint64_t seed, unsigned round) const;

  ScenarioStep step; ///< With no feeds but those of constant value.
  /// By the name under which each is fed. The output of one of `step.standIns` has none.
  std::vector<std::pair<std::string, InputGuess>> inputs;
  /// The nodes that are not run, and whose outputs are among the inputs.
  std::vector<const Node *> standIns;
  /// The placeholders among the inputs that the step does not declare.
  std::vector<const Node *> undeclared;
};

/// Finds inputs on which a step runs, by hill climbing over input specs. It runs the original in
/// a session of its own, which is thrown away.
class InputSearch {
public:
  InputSearch(const LoadedModel &model, const Changes &changes, std::uint64_t seed,
              llvm::ArrayRef<InputHint> hints = {});

  struct Result {
    InputSpec recipe;
    std::optional<RunFailure> failure;
    bool givesNans = false;
    std::vector<std::string> nanFetches;
    /// How many nodes ran. More trips of a loop are no progress.
    std::uint64_t progress = 0;
    /// How many ops ran, and what they were given, as measures of its cost.
    std::uint64_t opCount = 0;
    std::uint64_t elementCount = 0;
    /// True if an op made a batch with no elements out of one that had some.
    bool hasEmptied = false;
    /// Each node that looked keys up, with its table.
    std::vector<std::pair<const Node *, std::shared_ptr<Object>>> lookups;

    bool isOverBudget() const { return failure && failure->isOverBudget; }
    bool isGood() const { return !failure && !givesNans; }
  };
  /// The best input spec that was found. `step` names any feeds that the model declares.
  Result findInputs(const ScenarioStep &step);
  /// The same, where more ops get generated outputs: a dequeue that blocks, an op that cannot parse
  /// generated strings, and one that has no lowering for these operands.
  Result findInputsWithMoreStandIns(const ScenarioStep &step);
  /// Takes the feeds of a user's step as the values of those tensors in later input specs.
  void learnFrom(const ScenarioStep &step);

  /// Runs a step that later ones rely on.
  std::optional<RunFailure> prepare(const ScenarioStep &step);
  /// True if a step was given a large batch in which a few examples repeat.
  bool hasRepeatedExamples = false;
  ScenarioRunner &player() { return *current; }

private:
  InputSpec firstRecipe(const ScenarioStep &step, llvm::ArrayRef<const Node *> standIns);
  void repeatExamples(InputSpec &spec);
  void addStandIns(InputSpec &spec, llvm::ArrayRef<const Node *> stuck);
  InputGuess guessFor(const Value &value) const;
  Result findInputs(const ScenarioStep &step, bool isLastResort);
  Result useVocabularies(Result best);
  Result tryOut(InputSpec spec);
  Result improve(InputSpec first);

  const LoadedModel &model;
  const Changes &changes;
  std::uint64_t seed;
  std::optional<ScenarioRunner> current;
  Scenario preparations;
  llvm::DenseMap<const Value *, InputHint> hints;
  /// The guesses with which an earlier step ran.
  llvm::DenseMap<const Value *, InputGuess> learnt;
};

} // namespace tftidy::backend
