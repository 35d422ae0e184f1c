#pragma once

#include "importers/Model.h"

namespace tftidy {

/// A warning, if `model` has variables and what is written to `output` in the same format will be
/// without their values.
std::optional<std::string> warningOfMissingWeights(const Model &model, llvm::StringRef output);

} // namespace tftidy
