#pragma once

#include "analyzer/order/Steps.h"
#include "backend/scenario/NameResolver.h"
#include "verify/Changes.h"

namespace tftidy::backend {

/// A step that is worth running, whose inputs are not yet known.
struct StepTemplate {
  enum class Purpose : std::uint8_t {
    Prepare, ///< Once, before all others.
    Repeat,  ///< Several times, on different inputs.
    Save,    ///< Once, after the first round, so that restoring has something to undo.
    Observe, ///< Once, after the last round. It changes no variable.
    Reset,   ///< Once, at the end, as it overwrites variables.
  };

  /// When the verdict depends on the step's being compared.
  enum class Need : std::uint8_t {
    Never,
    IfUncovered, ///< If it reaches a changed node that no compared step ran.
    Always,      ///< If it reaches a changed node: a signature, a training op, or the user's step.
  };

  Purpose purpose;
  ScenarioStep step; ///< Its feeds have names, and no values.
  Need need = Need::Never;
  /// If it is set, this says why there can be no such step, and `roots` what it would have run.
  std::string obstacle = {};
  std::vector<const Node *> roots = {};
};

/// The steps of a graph: those that it declares, and its sinks. If it declares any, only the
/// sinks that reach a change which no other step reaches.
std::vector<StepTemplate> discoverSteps(const NameResolver &original, const NameResolver &fixed,
                                        const Steps &steps, const Changes &changes);

/// The node that gives a variable its first value, or null.
const Node *initializerOf(const Node &variable);
bool isInitializer(const Node *node);

/// True if the node is in a branch or a loop, so that fetching it can fail.
bool isConditional(const Node &node);
/// The same, but also true for what follows an inner Merge or Exit.
bool isNested(const Node &node);

bool isRestore(const Node *node);
bool changesTableOrQueue(const Node *node);
/// True if running `nodes` may change a variable.
bool changesVariables(llvm::ArrayRef<const Node *> nodes);

} // namespace tftidy::backend
