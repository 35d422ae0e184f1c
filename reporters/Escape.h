// Keeps text from a model, which may be any bytes, from meaning anything where it is shown.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

#include <string>

namespace tftidy {

/// One line of valid UTF-8 that is safe in a terminal and in a CI log. Control characters, marks
/// that reorder text, invalid bytes and the starts of CI commands become escapes such as `\x1B`.
std::string printable(llvm::StringRef text);

/// Prints as `printable` text that may stand between tags or in an attribute, in HTML or XML.
struct Markup {
  llvm::StringRef text;
};
llvm::raw_ostream &operator<<(llvm::raw_ostream &os, Markup markup);

/// A path with everything percent-encoded but `/` and the characters that URIs leave unreserved.
std::string percentEncode(llvm::StringRef path);

inline bool continuesCharacter(char byte) { return (byte & 0xC0) == 0x80; }

} // namespace tftidy
