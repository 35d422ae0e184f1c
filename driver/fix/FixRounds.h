#pragma once

#include "driver/fix/Fix.h"
#include "driver/lint/LintSession.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/GlobPattern.h"

namespace tftidy {

/// Which of the fixes that could be made the user wants.
class FixPolicy {
public:
  /// The result points into `options`.
  static llvm::Expected<FixPolicy> make(const FixOptions &options);

  bool accepts(const Finding &finding, const Graph &graph) const;
  /// The release that `FixOptions` names, if it does.
  llvm::VersionTuple oldTarget;
  bool allowsUnsafe = false;
  bool allowsMigrations = true;

private:
  std::vector<llvm::GlobPattern> variables;
};

bool isMigration(const Finding &fixed);

/// `settings`, but with every rule, whichever are to be fixed, so that any new error is seen.
ResolvedSettings withEveryRule(ResolvedSettings settings);

/// Fixes the findings that `settings` select and nothing suppresses, in the model's modules, and
/// adds what it does to `fixes`. Returns how many errors of each rule the model had before.
llvm::Expected<llvm::StringMap<std::size_t>>
fixModel(Model &model, const ResolvedSettings &settings, const FixPolicy &policy, FileFixes &fixes);

} // namespace tftidy
