#pragma once

#include "backend/scenario/Scenario.h"
#include "verify/ModelState.h"

#include <set>

namespace tftidy::backend {

/// Two floats are equal if `|a - b| <= atol + rtol * |a|`. With both 0, they must have equal bits.
struct Tolerance {
  double rtol = 0;
  double atol = 0;
};

/// Two values of one thing that are not the same.
struct Difference {
  std::string what; ///< "variable 'w'", with the element if there are several.
  std::string first;
  std::string second;
};

/// "x is 1 in the original, and 2 in the fixed graph".
std::string formatDifference(const Difference &difference);

bool hasNan(const Tensor &tensor);
/// NaNs in the same places are no difference, and no evidence either.
std::optional<Difference> compare(llvm::StringRef what, llvm::ArrayRef<Tensor> first,
                                  llvm::ArrayRef<Tensor> second, Tolerance tolerance);

/// A failure whose cause names the step, and the node in it.
RunFailure failureOfStep(const ScenarioStep &step, const RunFailure &failure);

/// All that one trial gave in one graph. Its state is current only until the next step.
struct Outcome {
  /// A node's outputs, or a variable that it has written, in one loop iteration and call.
  struct Event {
    const Node *node;
    std::string what;
    std::uint64_t occasion;
    std::vector<Tensor> values;
  };

  std::optional<RunFailure> failure;
  std::vector<Tensor> fetches;
  std::vector<Event> events; ///< In the order in which they happened.
  const ModelState *state = nullptr;
  std::vector<const Node *> nodesRun;
  /// The nodes that need not have run ahead of another access to their variable.
  std::vector<const Node *> racers;
  /// The variables, named as in `state`, that a node other than an initialiser used, or a fetch.
  std::set<std::string> usedVariables;
};

/// The first thing that both have and in which they differ: a fetch, some state, or an event.
std::optional<Difference> compare(const ScenarioStep &step, const Outcome &first,
                                  const Outcome &second, Tolerance tolerance);
/// The same for events alone, with the event of `second`.
std::optional<std::pair<const Outcome::Event *, Difference>>
compareEvents(const Outcome &first, const Outcome &second, Tolerance tolerance);

} // namespace tftidy::backend
