#include "formats/protobuf/TextOutline.h"

#include "formats/Limits.h"
#include "formats/ReadError.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy {
namespace {

bool isWordPart(char c) { return llvm::isAlnum(c) || c == '_'; }

bool holdsParts(llvm::StringRef name) {
  return name == "meta_graphs" || name == "graph_def" || name == "library" || name == "function";
}

class Scanner {
public:
  explicit Scanner(llvm::StringRef text) : text(text) {}

  llvm::Expected<TextField> scan() {
    TextField whole;
    whole.start = whole.label = here();
    // A stray closing bracket ends the scan early, and the parser then reports it.
    if (!scanFields(whole, /*listChildren=*/true, /*depth=*/0))
      return readError("messages are nested over " + llvm::Twine(limits::messageDepth) +
                           " deep, which is more than TensorFlow reads",
                       line, here().column);
    return whole;
  }

private:
  TextPosition here() const { return {line, at - lineStart + 1}; }

  void skipString() {
    char quote = text[at++];
    while (at < text.size() && text[at] != '\n') {
      char c = text[at++];
      if (c == quote)
        return;
      if (c == '\\' && at < text.size() && text[at] != '\n')
        ++at;
    }
  }

  /// Moves to the next word or punctuation mark, if there is one.
  bool findToken() {
    while (at < text.size()) {
      char c = text[at];
      if (c == ' ' || c == '\t' || c == '\r') {
        ++at;
      } else if (c == '\n') {
        ++line;
        lineStart = ++at;
      } else if (c == '#') {
        at = std::min(text.find('\n', at), text.size());
      } else if (c == '"' || c == '\'') {
        skipString();
      } else {
        return true;
      }
    }
    return false;
  }

  /// Scans past the bracket that closes `message`. False if the nesting is too deep.
  bool scanFields(TextField &message, bool listChildren, unsigned depth) {
    TextField next; // Named by the last word seen.
    unsigned openLists = 0;
    while (findToken()) {
      char c = text[at];
      if (isWordPart(c)) {
        next.begin = at;
        next.start = here();
        next.name = text.substr(at).take_while(isWordPart);
        at += next.name.size();
        if (next.name == "name" || next.name == "key")
          message.label = next.start;
        continue;
      }

      if (c == '{' || c == '<') {
        if (!scanChild(next, openLists > 0, listChildren ? &message : nullptr, depth + 1))
          return false;
        continue;
      }

      ++at;
      if (c == '}' || c == '>')
        break;
      if (c == '[' && depth + ++openLists > limits::messageDepth)
        return false;
      if (c == ']' && openLists > 0) {
        --openLists;
        next.name = {}; // What follows `[an.extension]` is none of our fields.
      }
    }
    message.end = at;
    return true;
  }

  bool scanChild(TextField child, bool isListElement, TextField *parent, unsigned depth) {
    if (depth > limits::messageDepth)
      return false;
    if (isListElement) {
      child.isListElement = true;
      child.begin = at;
      child.start = here();
    }
    child.label = child.start;
    ++at;
    if (!scanFields(child, parent && holdsParts(child.name), depth))
      return false;
    if (parent && !child.name.empty())
      parent->children.push_back(std::move(child));
    return true;
  }

  llvm::StringRef text;
  std::uint32_t at = 0;
  std::uint32_t line = 1;
  std::uint32_t lineStart = 0;
};

} // namespace

std::vector<const TextField *> TextField::select(llvm::ArrayRef<llvm::StringRef> path) const {
  std::vector<const TextField *> reached{this};
  for (llvm::StringRef step : path) {
    std::vector<const TextField *> further;
    for (const TextField *field : reached)
      for (const TextField &child : field->children)
        if (child.name == step)
          further.push_back(&child);
    reached = std::move(further);
  }
  return reached;
}

llvm::Expected<TextField> outlineText(llvm::StringRef text) { return Scanner(text).scan(); }

} // namespace tftidy
