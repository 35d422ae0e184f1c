#pragma once

#include "prover/Obligation.h"
#include "prover/buffers/Variables.h"

namespace tftidy::prover {

/// Checks the points in which the kernels for resources differ from those for refs, and the
/// attributes that terms leave out for that reason.
Outcome compareKernels(Correspondence &proof, Variables &variables);

} // namespace tftidy::prover
