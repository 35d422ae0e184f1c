#include "reporters/Escape.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

#include <array>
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

/// The escape that C and JSON share for this character, if it has one.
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

llvm::raw_ostream &operator<<(llvm::raw_ostream &os, JsonString string) {
  static constexpr auto isPlain = [] {
    std::array<bool, 256> table{};
    for (char c = ' '; c <= '~'; ++c)
      table[c] = c != '"' && c != '\\';
    return table;
  }();

  os << '"';
  llvm::StringRef rest = string.text;
  while (true) {
    const auto *end = std::find_if_not(rest.bytes_begin(), rest.bytes_end(),
                                       [](unsigned char byte) { return isPlain[byte]; });
    std::size_t plain = end - rest.bytes_begin();
    os << rest.take_front(plain);
    rest = rest.drop_front(plain);
    if (rest.empty())
      return os << '"';

    auto [bytes, code] = takeCharacter(rest);
    if (!code)
      os << "\\uFFFD";
    else if (llvm::StringRef escape = shortEscape(bytes); !escape.empty())
      os << escape;
    else if (actsOnDisplay(*code))
      os << "\\u" << llvm::utohexstr(*code, /*LowerCase=*/false, /*Width=*/4);
    else
      os << (bytes == "\"" || bytes == "\\" ? "\\" : "") << bytes;
  }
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

void writeOrNull(llvm::raw_ostream &os, llvm::StringRef text) {
  if (text.empty())
    os << "null";
  else
    os << JsonString{text};
}

} // namespace tftidy
