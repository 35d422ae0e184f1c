#pragma once

#include "diagnostics/Finding.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace tftidy {

struct ConvertOptions {
  std::string output;
  /// One of `convertTargets`; if it is empty, the name of the output decides.
  std::string target;
  bool isText = false;
  /// They choose a meta graph of a SavedModel, and become the tags of any other input.
  std::vector<std::string> tags;
};

struct Conversion {
  std::string path; ///< Of the input, as reports name it.
  /// What the output lacks, or needs before it can be used.
  std::vector<std::string> warnings;
  /// Why the input could not be read or converted. Nothing was written then.
  std::optional<Failure> failure;
};

std::vector<std::string> convertTargets();

/// An error is bad usage, or a failure to write.
llvm::Expected<Conversion> convert(llvm::StringRef path, const ConvertOptions &options);

} // namespace tftidy
