#include "llvm/ADT/StringExtras.h"

namespace tftidy {

using Semantics = OpSchema;

inline OpSchema semanticsOf(llvm::StringRef name) { return schemaOf(name); }
inline std::vector<llvm::StringRef> semanticPatterns() { return opsWithSchemas(); }

/// `patterns` is a list of names with spaces between, each of which may start or end with `*`.
inline bool matchesAny(llvm::StringRef patterns, llvm::StringRef name) {
  return llvm::any_of(llvm::split(patterns, ' '), [&](llvm::StringRef pattern) {
    if (pattern.consume_front("*"))
      return name.ends_with(pattern);
    return pattern.consume_back("*") ? name.starts_with(pattern) : name == pattern;
  });
}

} // namespace tftidy
