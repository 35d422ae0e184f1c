#pragma once

#include "diagnostics/Severity.h"

#include "llvm/ADT/StringRef.h"

namespace tftidy {

/// What users are told about a rule: the one source of `rules`, `explain`, SARIF help and the
/// rules page.
struct RuleInfo {
  llvm::StringRef name;
  Severity severity;       ///< The usual one. `why` says when a finding gets another.
  llvm::StringRef summary; ///< One sentence.
  llvm::StringRef why;     ///< What TensorFlow does, and how graphs get this way. Markdown.
  llvm::StringRef remedy;  ///< What to do about it. Markdown.
  /// Whole models, as protobuf text or MLIR. The rule fires on `bad` and not on `good`.
  llvm::StringRef bad;
  llvm::StringRef good;
  llvm::StringRef exampleFlags; ///< The `check` flags that both examples need, if any.
};

} // namespace tftidy
