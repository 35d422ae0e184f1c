#pragma once

#include "backend/verify/Side.h"

namespace tftidy::backend {

/// Runs the trials on both graphs, step by step, until they differ. It fills in the findings of
/// `report`, and throws if the job cannot be done.
void verify(const Subject &original, const Subject &fixed, const Changes &changes,
            const Trials &trials, Tolerance tolerance, Verification &report);

} // namespace tftidy::backend
