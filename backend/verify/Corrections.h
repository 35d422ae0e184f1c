#pragma once

#include "backend/verify/Rehearsal.h"

namespace tftidy::backend {

/// Recipes that may get past `failure`, the likeliest first. With no failure, the trouble is NaNs.
std::vector<Recipe> correctionsFor(const Recipe &recipe, const std::optional<RunFailure> &failure);

} // namespace tftidy::backend
