#pragma once

#include "backend/verify/Rehearsal.h"

namespace tftidy::backend {

/// Recipes that may get past `failure`, the likeliest first. With no failure, the trouble is NaNs.
std::vector<Recipe> correctionsFor(const Recipe &recipe, const std::optional<RunFailure> &failure);

/// These change the inputs that lead to a node, and give nothing if that changes no input, or makes
/// one too large.
std::optional<Recipe> withVocabulary(const Recipe &recipe, const Node &lookup, const Tensor &keys,
                                     bool triesUnknownKeys);
std::optional<Recipe> withImageSize(const Recipe &recipe, const Node &user, std::int64_t height,
                                    std::int64_t width);

} // namespace tftidy::backend
