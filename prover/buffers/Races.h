#pragma once

#include "prover/buffers/Interference.h"

namespace tftidy::prover {

/// Where a write comes between a snapshot and its consumer in the fix, this shows that the original
/// has a schedule with the same outcome: one that runs the consumer earlier, or the write later.
Outcome checkRaces(Correspondence &proof, Variables &variables, const Observations &observations,
                   llvm::ArrayRef<Race> races);

} // namespace tftidy::prover
