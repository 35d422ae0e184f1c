#pragma once

#include "diagnostics/Finding.h"
#include "diagnostics/RuleInfo.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace tftidy {

struct CheckOptions {
  std::vector<std::string> select; ///< Globs of rule names; empty for all rules.
  std::vector<std::string> ignore;
  std::vector<std::string> fetches; ///< The nodes of one more step.
  std::vector<std::string> feeds;   ///< Tensors that some step is given.
  std::vector<std::string> devices; ///< The devices that exist; empty if that is unknown.
  bool softPlacement = false;
  bool splitInputFile = false;
  /// Work out the edits of each fix in a text file, which costs a pass over the file for each.
  bool wantsEdits = false;
};

/// Checks each model that `paths` name. An error means that the options are wrong; an input that
/// cannot be read is a failure in the report, and does not keep the others from being checked.
llvm::Expected<Report> check(llvm::ArrayRef<std::string> paths, const CheckOptions &options);

/// Every rule, in the order of their names.
std::vector<const RuleInfo *> ruleCatalog();

} // namespace tftidy
