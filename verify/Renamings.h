#pragma once

#include "backend/scenario/NameResolver.h"

namespace tftidy::backend {

/// Works out, from the two graphs alone, under which name the fixed one has a tensor of the
/// original. A migration moves two kinds: the value of a ref whose name now gives a handle ("v:0"
/// to "v/read:0"), and a later output of a node whose name now gives a read ("m:1" to
/// "m/handle:1").
class Renamings {
public:
  Renamings(const NameResolver &original, const NameResolver &fixed)
      : original(original), fixed(fixed) {}

  /// `name` itself unless the tensor has moved. `function` is as in `ScenarioStep`.
  std::string follow(llvm::StringRef function, const std::string &name) const;
  /// The step, with its feeds and fetches named as the fixed graph names them.
  ScenarioStep follow(ScenarioStep step) const;

private:
  const NameResolver &original;
  const NameResolver &fixed;
};

/// True for a ReadVariableOp.
bool readsWholeVariable(const Node &node);

} // namespace tftidy::backend
