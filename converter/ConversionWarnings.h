// What a conversion says when its target cannot hold something: a warning if the model computes the
// same without it, and otherwise a refusal.
#pragma once

#include "analyzer/DisplayNames.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace tftidy {

class ConversionWarnings {
public:
  /// Adds a warning, unless it has been given before.
  void add(const llvm::Twine &message);

  const std::vector<std::string> &messages() const { return ordered; }

private:
  llvm::StringSet<> seen;
  std::vector<std::string> ordered;
};

/// A `ReadError` at the place of `source` in its file.
llvm::Error refuse(mlir::Operation *source, const llvm::Twine &cause);

/// The same at a node, whose function is named after the cause.
llvm::Error refuse(const Node &node, const llvm::Twine &cause);

} // namespace tftidy
