#pragma once

#include "prover/buffers/Observations.h"

namespace tftidy::prover {

/// Switches are not paired, and all that have one predicate are taken to go one way. So where that
/// is a variable's buffer, each write must come before all of them or after all, in both graphs.
Outcome checkPredicates(Correspondence &proof, Variables &variables,
                        const Observations &observations);

} // namespace tftidy::prover
