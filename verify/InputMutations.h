#pragma once

#include "verify/InputSearch.h"

namespace tftidy::backend {

/// Mutations of `spec` that may avoid `failure`, the likeliest first. With no failure, they aim
/// to avoid NaNs.
std::vector<InputSpec> mutationsFor(const InputSpec &spec,
                                    const std::optional<RunFailure> &failure);

/// These change the inputs that lead to a node, and give nothing if that changes no input, or makes
/// one too large.
std::optional<InputSpec> withVocabulary(const InputSpec &spec, const Node &lookup,
                                        const Tensor &keys, bool triesUnknownKeys);
std::optional<InputSpec> withImageSize(const InputSpec &spec, const Node &user, std::int64_t height,
                                       std::int64_t width);

} // namespace tftidy::backend
