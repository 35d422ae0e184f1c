#pragma once

#include "importers/Model.h"

namespace tftidy {

/// For a job that needs all of a model, so that MLIR which does not verify is an error too. An
/// error starts with the file's name.
llvm::Expected<Model> openModel(llvm::StringRef path, const ImportOptions &options = {});

} // namespace tftidy
