#include "importers/mlir/Scanner.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace tftidy {
namespace {

bool isLineEnd(char c) { return c == '\n' || c == '\r'; }
bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$'; }
bool isSigil(char c) { return c == '%' || c == '@' || c == '#' || c == '!' || c == '^'; }

size_t tokenLength(StringRef text) {
  size_t length = 1;
  if (text.front() == '"') {
    while (length < text.size() && text[length] != '"')
      length += text[length] == '\\' ? 2 : 1;
    return length + 1;
  }
  if (isWordCharacter(text.front()) || isSigil(text.front())) {
    bool mayHaveDashes = isSigil(text.front()) && text.front() != '@';
    while (length < text.size() &&
           (isWordCharacter(text[length]) || (mayHaveDashes && text[length] == '-')))
      ++length;
    return length;
  }
  return text.starts_with("->") || text.starts_with("<=") ? 2 : 1;
}

} // namespace

void Scanner::skipSpaceAndComments() {
  while (!rest.empty()) {
    if (llvm::isSpace(rest.front()) || rest.front() == '\0')
      rest = rest.drop_front();
    else if (rest.starts_with("//"))
      rest = rest.drop_until(isLineEnd);
    else
      return;
  }
}

StringRef Scanner::next() {
  skipSpaceAndComments();
  StringRef token = rest.empty() ? rest : rest.take_front(tokenLength(rest));
  rest = rest.drop_front(token.size());
  return token;
}

} // namespace tftidy
