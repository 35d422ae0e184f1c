// Finds where the parts of a model lie in protobuf text. Protobuf's parser can tell that too, but
// takes twice the time and three times the memory when it does.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <vector>

namespace tftidy {

/// Both count from 1, and columns count bytes.
struct TextPosition {
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  bool operator==(const TextPosition &) const = default;
};

/// A field whose value is a message, or the whole text.
struct TextField {
  llvm::StringRef name;
  /// The offsets of the field's name and of the byte after its closing bracket. In a list, as in
  /// `node: [{...}, {...}]`, the elements share one name, so each begins at its opening bracket.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  bool isListElement = false;
  TextPosition start; ///< Where `begin` is.
  /// The best place to point a reader at: the message's own `name` or `key` field, or else `start`.
  TextPosition label;
  /// In the order of the text. Only the whole text, `meta_graphs`, `graph_def`, `library` and
  /// `function` have their children listed.
  std::vector<TextField> children;

  /// The fields reached through `path`, such as {"library", "function"}. Element k of the result is
  /// element k of that repeated field in the parsed message.
  std::vector<const TextField *> select(llvm::ArrayRef<llvm::StringRef> path) const;
};

/// The outline refers to `text`. The only error is nesting that is too deep: other faults of syntax
/// are left for the parser to report.
llvm::Expected<TextField> outlineText(llvm::StringRef text);

} // namespace tftidy
