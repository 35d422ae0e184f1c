// The fix of `graph-v1-control-flow`. It comes after all others, as a loop with refs cannot be
// converted.
#pragma once

#include "analyzer/Assumptions.h"
#include "diagnostics/FixReport.h"
#include "importers/Model.h"

namespace tftidy {

/// The model's content, in its own form, with its conds and loops converted; nothing if none could
/// be. What stays is added to the caveats of `fixes`. The graph must be free of structural errors.
llvm::Expected<std::optional<std::string>>
convertControlFlowOf(Model &model, const Assumptions &assumptions, FileFixes &fixes);

} // namespace tftidy
