// The checkpoint NAME that a Saver writes beside NAME.meta.
#pragma once

#include "importers/Model.h"

namespace tftidy {

/// Its prefix; empty if the model is no such meta graph, or has no checkpoint beside it.
std::string checkpointBeside(const Model &model);

/// The user did not name this checkpoint, so no link may lead out of the model's folder to it.
/// Throws a `RunFailure` if one does, or if the index cannot be read.
void requireBesideModel(llvm::StringRef prefix);

} // namespace tftidy
