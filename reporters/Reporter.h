#pragma once

#include "diagnostics/Finding.h"
#include "diagnostics/FixReport.h"
#include "diagnostics/RuleInfo.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

namespace tftidy {

struct ReportOptions {
  llvm::ArrayRef<const RuleInfo *> rules; ///< At least those that have findings.
  llvm::StringRef toolVersion;
  llvm::StringRef
      workingFolder; ///< Absolute. Where a format wants relative paths, they start here.
  bool color = false;
  bool showAll = false; ///< Fold nothing, in a format that would.
};

/// Like a compiler's output, with the errors last.
void writeTextReport(llvm::raw_ostream &os, const Report &report, const ReportOptions &options);

/// Every finding, for scripts.
void writeJsonReport(llvm::raw_ostream &os, const Report &report, const ReportOptions &options);

/// SARIF 2.1.0, within the limits of GitHub's code scanning.
void writeSarifReport(llvm::raw_ostream &os, const Report &report, const ReportOptions &options);

/// What was fixed, and then the findings that are left.
void writeTextFixReport(llvm::raw_ostream &os, const FixReport &report,
                        const ReportOptions &options);
void writeJsonFixReport(llvm::raw_ostream &os, const FixReport &report);

/// The line that standard error gets for an unreadable input, whatever the report's format.
void writeFailure(llvm::raw_ostream &os, const Failure &failure, bool color);

struct ReportFormat {
  llvm::StringRef name;
  void (*write)(llvm::raw_ostream &, const Report &, const ReportOptions &);
};

/// The first is the default.
inline constexpr ReportFormat reportFormats[] = {
    {"text", writeTextReport},
    {"json", writeJsonReport},
    {"sarif", writeSarifReport},
};

} // namespace tftidy
