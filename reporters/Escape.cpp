#include "reporters/Escape.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

#include <optional>

namespace tftidy {
namespace {

struct Character {
  llvm::StringRef bytes;
  std::optional<llvm::UTF32> code; ///< Absent for one byte that is not valid UTF-8.
};

Character takeCharacter(llvm::StringRef &text) {
  const llvm::UTF8 *next = text.bytes_begin();
  llvm::UTF32 code = 0;
  Character character{text.take_front(), std::nullopt};
  if (llvm::convertUTF8Sequence(&next, text.bytes_end(), &code, llvm::strictConversion) ==
      llvm::conversionOK)
    character = {text.take_front(next - text.bytes_begin()), code};
  text = text.drop_front(character.bytes.size());
  return character;
}

/// Control characters, line separators, the marks that change the direction of text, and the two
/// non-characters that XML forbids.
bool actsOnDisplay(llvm::UTF32 code) {
  return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069) || code == 0xFFFE || code == 0xFFFF;
}

/// The C escape for this character, if it has one.
llvm::StringRef shortEscape(llvm::StringRef character) {
  return character == "\n" ? "\\n" : character == "\r" ? "\\r" : character == "\t" ? "\\t" : "";
}

} // namespace

std::string printable(llvm::StringRef text) {
  // GitHub Actions obeys "::" at the start of a line. It and Azure Pipelines obey the others
  // anywhere.
  const char *first = text.ltrim().begin();
  auto startsCommand = [first](llvm::StringRef rest) {
    return (rest.begin() == first && rest.starts_with("::")) || rest.starts_with("##[") ||
           rest.starts_with("##vso[");
  };

  std::string shown;
  while (!text.empty()) {
    bool isCommand = startsCommand(text);
    auto [bytes, code] = takeCharacter(text);
    if (code && !actsOnDisplay(*code) && !isCommand)
      shown += bytes;
    else if (llvm::StringRef escape = shortEscape(bytes); !escape.empty())
      shown += escape;
    else
      for (char byte : bytes)
        shown += "\\x" + llvm::toHex(llvm::StringRef(&byte, 1));
  }
  return shown;
}

llvm::raw_ostream &operator<<(llvm::raw_ostream &os, Markup markup) {
  llvm::printHTMLEscaped(printable(markup.text), os);
  return os;
}

std::string percentEncode(llvm::StringRef path) {
  std::string uri;
  for (char byte : path)
    if (llvm::isAlnum(byte) || llvm::StringRef("/-._~").contains(byte))
      uri += byte;
    else
      uri += "%" + llvm::toHex(llvm::StringRef(&byte, 1));
  return uri;
}

} // namespace tftidy
