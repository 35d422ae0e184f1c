#include "model/Vocabulary.h"

#include "support/Messages.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

namespace tftidy::model {
namespace {

using Format = VocabularyFormat;

/// Numbers come in one spelling, so that equal ones compare equal. Nothing if it is no number.
std::optional<std::string> parseCell(llvm::StringRef text, Format::Cell cell) {
  if (cell == Format::Cell::Text)
    return text.str();
  text = text.trim();
  text.consume_front("+");
  std::int64_t integer = 0;
  double real = 0;
  if (cell == Format::Cell::Integer && !text.getAsInteger(10, integer))
    return std::to_string(integer);
  if (cell == Format::Cell::Real && !text.empty() && llvm::to_float(text, real))
    return llvm::formatv("{0:e}", real).str();
  return std::nullopt;
}

/// Sets `cell`, or gives the fault.
std::string readCell(llvm::StringRef line, std::int64_t number, Format::Column column,
                     char delimiter, std::string &cell) {
  if (column.index == Format::lineNumber) {
    cell = std::to_string(number);
    return "";
  }
  if (column.index >= 0) {
    llvm::SmallVector<llvm::StringRef> fields;
    line.split(fields, delimiter);
    if (column.index >= std::ssize(fields))
      return llvm::formatv("line {0} has {1}, and the table needs {2}", number,
                           pluralize(fields.size(), "column"), column.index + 1);
    line = fields[column.index];
  }
  std::optional<std::string> parsed = parseCell(line, column.cell);
  if (!parsed)
    return llvm::formatv("line {0} has {1} where a number is needed", number, quote(line));
  cell = std::move(*parsed);
  return "";
}

} // namespace

std::string faultOfVocabulary(llvm::StringRef text, const VocabularyFormat &format) {
  struct Entry {
    std::int64_t line;
    std::string value;
  };
  llvm::StringMap<Entry> entries;
  std::int64_t count = 0;
  for (; !text.empty() && count != format.size; text = text.split('\n').second) {
    std::string line(text.split('\n').first);
    llvm::erase(line, '\r');
    if (line.empty() && !text.contains('\n'))
      break;
    ++count;
    if (line.empty())
      return llvm::formatv("line {0} is empty", count);
    std::string key;
    std::string value;
    for (auto [column, cell] : {std::pair(format.key, &key), std::pair(format.value, &value)})
      if (std::string fault = readCell(line, count, column, format.delimiter, *cell);
          !fault.empty())
        return fault;
    if (const Entry &first = entries.try_emplace(key, Entry{count, value}).first->second;
        first.value != value)
      return llvm::formatv("lines {0} and {1} both have the key {2}", first.line, count,
                           quote(key));
  }
  if (count < format.size)
    return llvm::formatv("it has {0}, and the table needs {1}", pluralize(count, "line"),
                         format.size);
  return count == 0 ? "it is empty" : "";
}

} // namespace tftidy::model
