// Python's loaders make a Saver for a meta graph that has variables and no saver, as a TF-Hub
// module has (`_create_saver_from_imported_meta_graph` in python/training/saver.py).
#pragma once

#include "backend/executor/OpKernelContext.h"
#include "backend/scenario/Scenario.h"
#include "model/MetaGraph.h"

namespace tftidy::backend {

/// The values of `variables` in the checkpoint, as the assignments of a step. Throws `RunFailure`.
std::vector<ScenarioStep::Feed> readVariables(llvm::ArrayRef<model::SavedVariable> variables,
                                              const ModelFiles &files);

} // namespace tftidy::backend
