#pragma once

#include "prover/Correspondence.h"
#include "prover/Obligation.h"

namespace tftidy::prover {

/// Evaluates both graphs symbolically, one pass each, and pairs their bodies and their anchors. If
/// it holds, paired anchors apply the same function to the same terms.
Outcome evaluate(Correspondence &proof, OpTable &originalOps, OpTable &fixedOps);

} // namespace tftidy::prover
