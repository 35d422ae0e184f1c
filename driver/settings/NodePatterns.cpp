#include "driver/settings/NodePatterns.h"

#include <fnmatch.h>

namespace tftidy {

NodePatterns::NodePatterns(llvm::ArrayRef<std::string> patterns) {
  for (llvm::StringRef pattern : patterns) {
    if (pattern.find_first_of("*?[\\") != llvm::StringRef::npos)
      globs.push_back(pattern.str());
    else
      (pattern.contains('@') ? qualifiedNames : names).insert(pattern);
  }
}

bool NodePatterns::matches(const ModelLocation &place) const {
  if (!place.node)
    return false;
  std::string qualified = *place.node + "@" + place.function;
  return names.contains(*place.node) || qualifiedNames.contains(qualified) ||
         llvm::any_of(globs, [&](const std::string &glob) {
           const std::string &name = llvm::is_contained(glob, '@') ? qualified : *place.node;
           return fnmatch(glob.c_str(), name.c_str(), 0) == 0;
         });
}

} // namespace tftidy
