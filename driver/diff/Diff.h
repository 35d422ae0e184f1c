#pragma once

#include "diagnostics/ModelDiff.h"
#include "driver/settings/CheckOptions.h"

namespace tftidy {

/// Compares what two models offer to clients and need of servers. A server's base folder stands for
/// its newest version; with an empty `newPath`, its last two are compared.
llvm::Expected<ModelDiff> diff(llvm::StringRef oldPath, llvm::StringRef newPath,
                               const CheckOptions &options);

} // namespace tftidy
