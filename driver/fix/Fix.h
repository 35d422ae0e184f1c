#pragma once

#include "diagnostics/FixReport.h"
#include "driver/settings/CheckOptions.h"
#include "driver/verify/Verify.h"

namespace tftidy {

struct FixOptions {
  /// Only the findings of the selected rules are fixed.
  CheckOptions check;
  bool allowsUnsafe = false;
  /// Globs of the names of the ref state to migrate; empty for all.
  std::vector<std::string> variables;
  /// The oldest TensorFlow that is to load the result, such as "1.15". It wins over that of
  /// `check`.
  std::string targetVersion;

  /// A file, a folder for a SavedModel or a store, or "-". With neither this nor `inPlace`, nothing
  /// is written.
  std::string output;
  bool inPlace = false;
  bool listsChanges = false;
  /// If set, each result is run beside its original first.
  std::optional<VerifyOptions> verification;
  /// Write nothing unless each migration is proved. One that is safe and refuted is never written.
  bool requiresProof = false;
  /// Write each model that passes, whatever becomes of the others.
  bool keepsGoing = false;
  /// Called now and then, if there are several inputs.
  std::function<void(std::size_t done, std::size_t total)> onProgress;
};

/// Fixes each model that `paths` name, checks the results, and writes all of them or none. An error
/// means that the options are wrong or that writing failed.
llvm::Expected<FixReport> fix(llvm::ArrayRef<std::string> paths, const FixOptions &options);

} // namespace tftidy
