#pragma once

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace tftidy {

/// One field of a message in protobuf text, by its offsets.
struct FieldSpan {
  /// Between a pair of brackets.
  struct Inside {
    std::size_t begin;
    std::size_t end;
  };

  llvm::StringRef name;
  std::size_t begin = 0;
  std::size_t end = 0; ///< After any `,` or `;` that ends it.
  bool isList = false;
  /// That of its message, or of each message in its list.
  std::vector<Inside> messages;
};

/// The fields that lie directly in part of `text`, which must have been parsed without error.
std::vector<FieldSpan> scanFields(llvm::StringRef text, FieldSpan::Inside message);

} // namespace tftidy
