// What several formats need to know of a report.
#pragma once

#include "diagnostics/Finding.h"

namespace tftidy {

/// A finding with its file.
struct Listed {
  const FileReport *file;
  const Finding *finding;
};

/// Errors, then warnings, then notes; each in the order of the report.
std::vector<Listed> mostSevereFirst(const Report &report);

/// How often one rule fired at one severity.
struct RuleCount {
  llvm::StringRef rule;
  Severity severity;
  std::size_t findings = 0;
  std::size_t files = 0;
  std::size_t fixable = 0; ///< Safely or not.
};

/// The most frequent first.
std::vector<RuleCount> countByRule(const Report &report);

Unlisted unlistedIn(const Report &report);

/// "2 errors, 1 note in 3 files", and how many inputs could not be read or were passed over.
std::string summaryOf(const Report &report);

/// Whole sentences on what the baseline and the suppressions hid; none if they hid nothing.
std::vector<std::string> remarksOnUnlisted(const Report &report);

/// Where a finding is, as far as `message` does not say: "in function 'f'". It may be empty.
std::string contextOf(const ModelLocation &place, llvm::StringRef message, llvm::StringRef function,
                      llvm::StringRef metaGraph);

/// The message and its context, for a format that has one field for both.
std::string headlineOf(const Finding &finding);

/// `path` as a CI service wants it: from `root` if it is below that, and without `.` or `..`.
/// A relative path starts at `workingFolder`.
std::string repositoryPath(llvm::StringRef path, llvm::StringRef workingFolder,
                           llvm::StringRef root);

} // namespace tftidy
