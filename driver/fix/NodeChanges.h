#pragma once

#include "diagnostics/FixReport.h"
#include "importers/Model.h"

namespace tftidy {

/// The nodes in which the model, as it is now, differs from its file.
llvm::Expected<std::vector<NodeChange>> listChanges(Model &model);

} // namespace tftidy
