#pragma once

#include "diagnostics/Finding.h"
#include "diagnostics/RuleInfo.h"

#include "llvm/Support/Error.h"

namespace tftidy {

/// Reads what `writeJsonReport` wrote. Each finding must be of one of `rules`.
llvm::Expected<Report> readJsonReport(llvm::StringRef text, llvm::ArrayRef<const RuleInfo *> rules);

} // namespace tftidy
