// Python's loaders make a Saver for a meta graph that has variables and no saver, as a TF-Hub
// module has (`_create_saver_from_imported_meta_graph` in python/training/saver.py).
#pragma once

#include "backend/executor/OpKernelContext.h"
#include "backend/scenario/Scenario.h"
#include "formats/ModelFile.h"

namespace tftidy::backend {

struct SavedVariable {
  std::string node;
  std::string key;   ///< In the checkpoint.
  std::string slice; ///< As `ArraySlice::parse` takes it; empty for the whole tensor.
};

/// The `variables` collection of one meta graph.
std::vector<SavedVariable> savedVariablesOf(const ModelFile &file, std::size_t program);

/// Their values in the checkpoint, as the assignments of a step. Throws `RunFailure`.
std::vector<ScenarioStep::Feed> readVariables(llvm::ArrayRef<SavedVariable> variables,
                                              const ModelFiles &files);

} // namespace tftidy::backend
