#pragma once

#include "verify/ModelUnderTest.h"

namespace tftidy::backend {

/// Runs the trials on both graphs, step by step, until they differ. It fills in the findings of
/// `report`, and throws if the job cannot be done.
void verify(const LoadedModel &original, const LoadedModel &fixed, const Changes &changes,
            const TestPlan &plan, Tolerance tolerance, Verification &report);

} // namespace tftidy::backend
