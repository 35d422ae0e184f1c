#pragma once

#include "prover/buffers/Observations.h"

namespace tftidy::prover {

/// A write that the original need not make before a consumer, and that the fix may make between its
/// snapshot and that consumer.
struct Race {
  const Observation *observation;
  const Variable *variable;
  const Node *write; ///< In the fix.
};

/// Shows that no write comes between a snapshot and the op that looks at it, so that both graphs
/// see one version of the variable. Those that may, as the original races, are added to `races`.
Outcome checkInterference(Correspondence &proof, Variables &variables,
                          const Observations &observations, std::vector<Race> &races);

Gap describe(const Race &race, Correspondence &proof);

} // namespace tftidy::prover
