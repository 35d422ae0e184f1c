#pragma once

#include "backend/verify/Hazards.h"
#include "backend/verify/Outcome.h"
#include "backend/verify/Trials.h"

namespace tftidy::backend {

/// One graph of a comparison, with its state.
class Side {
public:
  /// Loads the model, and throws if that fails.
  Side(const Subject &subject, std::uint64_t seed);

  /// Records an event for each run of a node that `watches`, and for its writes if `tracesWrites`.
  using Watcher = llvm::function_ref<bool(const Node &)>;
  Outcome play(const Trial &trial, Watcher watches = nullptr, bool tracesWrites = false);
  /// Gives each variable the value that it has in `other`.
  void adoptVariablesOf(const Side &other);

  /// Every variable that the graph names, set or not, by what a message calls it.
  std::map<std::string, Variable *> variables() const;

  Player player;
  llvm::DenseSet<const Node *> loaders; ///< The nodes that loading ran.

private:
  Hazards hazards;
};

} // namespace tftidy::backend
