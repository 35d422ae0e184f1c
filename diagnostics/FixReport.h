#pragma once

#include "diagnostics/Finding.h"
#include "diagnostics/Proof.h"
#include "diagnostics/Verification.h"

namespace tftidy {

/// A tensor whose name no longer gives its value, such as a variable's ref, which is now a handle.
struct Renaming {
  std::string before;
  std::string after; ///< What to feed or fetch in its place.
};

/// A node as it was and as it is, each on one line; empty where there was or is none.
struct NodeChange {
  std::string function;
  std::string before;
  std::string after;
};

/// What `fix` did to one file.
struct FileFixes {
  std::string path;
  std::vector<Finding> fixed;
  std::vector<Renaming> renamings;
  /// How many nodes lost attributes for the sake of an older runtime.
  std::size_t strippedNodes = 0;
  std::vector<NodeChange> changes; ///< Only if they were asked for.
  /// What the result lacks, or needs before it can be used.
  std::vector<std::string> warnings;
  /// What the owner should know about fixes that keep the results, such as that a step is slower.
  std::vector<std::string> caveats;

  bool hasChanged() const { return !fixed.empty() || strippedNodes > 0; }
};

/// What became of one model of a store.
struct FixOutcome {
  std::string path;
  std::size_t migrated = 0; ///< Ref variables.
  std::size_t left = 0;
  // Each is nothing if it was not tried.
  std::optional<bool> isProved = std::nullopt;
  std::optional<bool> isVerified = std::nullopt;
  bool passes = false;
  /// Why it does not pass; or else why a variable is left, or it is not proved or verified.
  std::string reason = {};
};

struct FixReport {
  std::vector<FileFixes> files;
  bool isWritten = false;
  /// One for each file that changed, if they were asked for. Unless each is equal, or is
  /// inconclusive and has a proof, nothing is written.
  std::vector<Verification> verifications;
  /// The findings in the results. If it has failures, nothing was written.
  Report remaining;
  /// One for each file in which something was migrated.
  std::vector<Proof> proofs;
  /// True if nothing was written because of one of those.
  bool isStoppedByProof = false;
  std::vector<FixOutcome> outcomes = {};
};

} // namespace tftidy
