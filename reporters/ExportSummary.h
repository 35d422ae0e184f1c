#pragma once

#include "diagnostics/ExportReport.h"
#include "reporters/Reporter.h"

namespace tftidy {

void writeTextExport(llvm::raw_ostream &os, const ExportReport &report,
                     const ReportOptions &options);
void writeJsonExport(llvm::raw_ostream &os, const ExportReport &report);

} // namespace tftidy
