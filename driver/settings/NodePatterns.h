#pragma once

#include "diagnostics/Finding.h"

#include "llvm/ADT/StringSet.h"

namespace tftidy {

/// The `nodes` of an override: "NAME" or "NAME@FUNCTION", each of which may be a glob.
class NodePatterns {
public:
  explicit NodePatterns(llvm::ArrayRef<std::string> patterns);

  bool matches(const ModelLocation &place) const;

private:
  llvm::StringSet<> names;
  llvm::StringSet<> qualifiedNames;
  std::vector<std::string> globs;
};

} // namespace tftidy
