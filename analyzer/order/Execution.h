#pragma once

#include "analyzer/order/Steps.h"

namespace tftidy {

/// What a server runs, down through every call: the restore and init ops when it loads the model,
/// and a signature for each request. The step that the user names counts as a request.
class Execution {
public:
  enum class Phase : std::uint8_t { Restore, Initialise, Request };

  struct Run {
    const Step *step = nullptr; ///< One that runs the node in the phase; null if none does.
    bool isSure = false;        ///< True if no cond or loop can keep that step from running it.

    explicit operator bool() const { return step != nullptr; }
  };

  struct Unfed {
    const Node *placeholder;
    const Step *step;
    const Node *user; ///< A node that is sure to take its elements in that step, or null.
  };

  struct Caller {
    const Node *node;
    const Invocation *invocation;
  };

  explicit Execution(Analyses &analyses);

  Run in(Phase phase, const Node &node) const {
    const std::vector<Run> &table = runs[static_cast<std::size_t>(phase)];
    return table.empty() ? Run() : table[node.id];
  }
  /// By the init op or a request, whichever is surer.
  Run afterRestore(const Node &node) const;

  /// The placeholders that a signature or the loader runs and does not feed, each once.
  llvm::ArrayRef<Unfed> unfed() const { return unfedPlaceholders; }
  /// The calls of `body` that run in any phase.
  llvm::ArrayRef<Caller> callersOf(const Body &body) const { return callers[body]; }

private:
  class Pruner;

  void addCallees(Analyses &analyses, std::vector<Run> &table);

  std::array<std::vector<Run>, 3> runs; ///< By phase and node; empty if the phase has no step.
  std::vector<Unfed> unfedPlaceholders;
  BodyMap<llvm::SmallVector<Caller, 1>> callers;
};

} // namespace tftidy
