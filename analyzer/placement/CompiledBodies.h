#pragma once

#include "analyzer/Analyses.h"

namespace tftidy {

/// The bodies that XLA must compile: a function with `jit_compile=True`, and all that it runs.
class CompiledBodies {
public:
  explicit CompiledBodies(Analyses &analyses);

  /// The function that asks for `body` to be compiled; null if none does.
  const Body *rootOf(const Body &body) const { return roots[body]; }

private:
  BodyMap<const Body *> roots;
};

} // namespace tftidy
