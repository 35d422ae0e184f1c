#pragma once

#include "backend/scenario/ScenarioRunner.h"
#include "verify/Outcome.h"

namespace tftidy::backend {

/// The first difference in what two meta graphs declare to their callers: the signatures, with
/// their keys, dtypes, shapes, defaults and methods; and the training ops.
std::optional<Difference> compareInterfaces(const LoadedModel &original, const LoadedModel &fixed);

} // namespace tftidy::backend
