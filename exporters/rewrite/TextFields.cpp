#include "exporters/rewrite/TextFields.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy {
namespace {

class Scanner {
public:
  Scanner(llvm::StringRef text, FieldSpan::Inside message)
      : text(text.take_front(message.end)), at(message.begin) {}

  std::vector<FieldSpan> scan() {
    std::vector<FieldSpan> fields;
    while (peek() != '\0') {
      FieldSpan &field = fields.emplace_back(FieldSpan{.begin = at});
      if (peek() == '[')
        skipBrackets();
      else
        skipToken();
      field.name = text.slice(field.begin, tokenEnd);
      if (peek() == ':')
        skipToken();
      scanValue(field);
      if (peek() == ',' || peek() == ';')
        skipToken();
      field.end = tokenEnd;
    }
    return fields;
  }

private:
  static bool isWordPart(char c) {
    return llvm::isAlnum(c) || c == '_' || c == '.' || c == '-' || c == '+';
  }
  static bool isQuote(char c) { return c == '"' || c == '\''; }
  static bool opensMessage(char c) { return c == '{' || c == '<'; }

  /// Moves to the next token, and gives its first character; 0 at the end.
  char peek() {
    for (; at < text.size(); ++at) {
      if (text[at] == '#')
        at = std::min(text.find('\n', at), text.size() - 1);
      else if (!llvm::isSpace(text[at]))
        return text[at];
    }
    return '\0';
  }

  void skipToken() {
    char first = text[at++];
    if (isQuote(first)) {
      while (at < text.size() && text[at] != first)
        at += text[at] == '\\' ? 2 : 1;
      ++at;
    } else if (isWordPart(first)) {
      at += text.substr(at).take_while(isWordPart).size();
    }
    tokenEnd = at = std::min(at, text.size());
  }

  FieldSpan::Inside skipBrackets() {
    std::size_t begin = at + 1;
    int depth = 0;
    do {
      char c = text[at];
      depth += opensMessage(c) || c == '[' ? 1 : 0;
      depth -= c == '}' || c == '>' || c == ']' ? 1 : 0;
      skipToken();
    } while (depth > 0 && peek() != '\0');
    return {begin, tokenEnd - 1};
  }

  void scanValue(FieldSpan &field) {
    if (opensMessage(peek()))
      return field.messages.push_back(skipBrackets());
    field.isList = peek() == '[';
    if (field.isList) {
      while (peek() != '\0' && peek() != ']') {
        if (opensMessage(peek()))
          field.messages.push_back(skipBrackets());
        else
          skipToken();
      }
    }
    // A sign may stand apart from its number, and strings side by side are one.
    for (bool goesOn = true; goesOn && peek() != '\0';) {
      std::size_t begin = at;
      skipToken();
      goesOn = text.slice(begin, tokenEnd) == "-" || (isQuote(text[begin]) && isQuote(peek()));
    }
  }

  llvm::StringRef text;
  std::size_t at;
  std::size_t tokenEnd = 0;
};

} // namespace

std::vector<FieldSpan> scanFields(llvm::StringRef text, FieldSpan::Inside message) {
  return Scanner(text, message).scan();
}

} // namespace tftidy
