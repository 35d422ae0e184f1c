#pragma once

#include "diagnostics/Finding.h"
#include "diagnostics/FixReport.h"
#include "diagnostics/RuleInfo.h"
#include "reporters/Digest.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

namespace tftidy {

struct ReportOptions {
  /// A path of a report, for a format that a CI service reads.
  std::string inRepository(llvm::StringRef path) const {
    return repositoryPath(path, workingFolder, repositoryRoot);
  }
  bool isFailure(const Finding &finding) const { return failOn && finding.severity >= *failOn; }

  llvm::ArrayRef<const RuleInfo *> rules; ///< At least those that have findings.
  llvm::StringRef toolVersion;
  // Both are absolute. Without a root, the working folder stands for it.
  llvm::StringRef workingFolder;
  llvm::StringRef repositoryRoot;
  std::optional<Severity> failOn = Severity::Error;
  bool color = false;
  bool showAll = false;    ///< Fold nothing, in a format that would.
  bool statistics = false; ///< Count by rule: in text in place of the findings, in JSON as well.
};

/// Like a compiler's output, with the errors last.
void writeTextReport(llvm::raw_ostream &os, const Report &report, const ReportOptions &options);

/// Every finding, for scripts. That of a shard also has what the other formats need after a merge.
void writeJsonReport(llvm::raw_ostream &os, const Report &report, const ReportOptions &options);

/// SARIF 2.1.0, within the limits of GitHub's code scanning.
void writeSarifReport(llvm::raw_ostream &os, const Report &report, const ReportOptions &options);

/// The workflow commands that make annotations in GitHub Actions.
void writeGithubReport(llvm::raw_ostream &os, const Report &report, const ReportOptions &options);

/// GitLab's Code Quality.
void writeGitlabReport(llvm::raw_ostream &os, const Report &report, const ReportOptions &options);

void writeJunitReport(llvm::raw_ostream &os, const Report &report, const ReportOptions &options);

/// One page that needs no other file.
void writeHtmlReport(llvm::raw_ostream &os, const Report &report, const ReportOptions &options);

/// What was fixed, and then the findings that are left.
void writeTextFixReport(llvm::raw_ostream &os, const FixReport &report,
                        const ReportOptions &options);
void writeJsonFixReport(llvm::raw_ostream &os, const FixReport &report);

/// What was run, what that covered, and the verdict. Long lists are cut unless `showAll`.
void writeTextVerification(llvm::raw_ostream &os, const Verification &verification, bool showAll);
/// One object, with no line break after it.
void writeJsonVerification(llvm::raw_ostream &os, const Verification &verification);

/// The line that standard error gets for an unreadable input, whatever the report's format.
void writeFailure(llvm::raw_ostream &os, const Failure &failure, bool color);

struct ReportFormat {
  llvm::StringRef name;
  void (*write)(llvm::raw_ostream &, const Report &, const ReportOptions &);
};

/// The first is the default.
inline constexpr ReportFormat reportFormats[] = {
    {"text", writeTextReport},     {"json", writeJsonReport},     {"sarif", writeSarifReport},
    {"github", writeGithubReport}, {"gitlab", writeGitlabReport}, {"junit", writeJunitReport},
    {"html", writeHtmlReport},
};

} // namespace tftidy
