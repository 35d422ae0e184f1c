#include "support/JsonOutput.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy::json {

static std::string dump(const Output &value, int indent, bool ensureAscii) {
  return value.dump(indent, ' ', ensureAscii, Output::error_handler_t::replace);
}

/// The library puts spaces after colons only when it also breaks lines, so the lines are joined.
/// A line break inside a string is escaped, so none of those is affected.
static void writeJoined(llvm::raw_ostream &os, const Output &value, bool ensureAscii) {
  std::string text = dump(value, /*indent=*/0, ensureAscii);
  for (llvm::StringRef line : llvm::split(text, '\n'))
    os << line << (line.ends_with(',') ? " " : "");
}

static void writeElements(llvm::raw_ostream &os, Elements elements, unsigned indent,
                          bool ensureAscii) {
  llvm::ListSeparator comma(",");
  elements([&](const Output &element) {
    (os << comma << '\n').indent(indent);
    writeJoined(os, element, ensureAscii);
  });
}

Output object(std::size_t members) {
  Output result = Output::object();
  result.get_ref<Output::object_t &>().reserve(members);
  return result;
}

void writeLine(llvm::raw_ostream &os, const Output &value) {
  writeJoined(os, value, /*ensureAscii=*/true);
}

void writeIndented(llvm::raw_ostream &os, const Output &value) {
  os << dump(value, /*indent=*/1, /*ensureAscii=*/true) << '\n';
}

void streamArray(llvm::raw_ostream &os, Elements elements) {
  writeElements(os << '[', elements, /*indent=*/1, /*ensureAscii=*/true);
  os << "\n]\n";
}

ObjectStream::ObjectStream(llvm::raw_ostream &os, Style style)
    : os(os), isReviewed(style == Style::Reviewed) {
  os << (isReviewed ? "{\n  " : "{");
}

ObjectStream::~ObjectStream() { os << (isReviewed ? "\n}\n" : "}\n"); }

void ObjectStream::startMember(llvm::StringRef key) {
  if (!std::exchange(isEmpty, false))
    (os << ",\n").indent(isReviewed ? 2 : 1);
  writeLine(os, key);
  os << ": ";
}

void ObjectStream::member(llvm::StringRef key, const Output &value) {
  startMember(key);
  writeJoined(os, value, /*ensureAscii=*/!isReviewed);
}

void ObjectStream::array(llvm::StringRef key, Elements elements) {
  startMember(key);
  writeElements(os << '[', elements, isReviewed ? 4 : 2, /*ensureAscii=*/!isReviewed);
  os << (isReviewed ? "\n  ]" : "]");
}

} // namespace tftidy::json
