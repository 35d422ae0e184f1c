// Writes JSON. Strings may hold any bytes: invalid UTF-8 becomes U+FFFD.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

#include <nlohmann/json.hpp>

#include <cstdint>
#include <string>

namespace tftidy::json {

/// Keeps members in the order in which they were added.
using Output = nlohmann::ordered_json;

} // namespace tftidy::json

template <>
struct nlohmann::adl_serializer<llvm::StringRef> {
  // NOLINTNEXTLINE(readability-identifier-naming): the library's name for this hook.
  static void to_json(tftidy::json::Output &json, llvm::StringRef text) { json = text.str(); }
};

namespace tftidy::json {

inline Output orNull(llvm::StringRef text) { return text.empty() ? Output() : Output(text); }
inline Output orNull(std::uint32_t number) { return number == 0 ? Output() : Output(number); }

/// An empty object with room for `members`. One that outgrows its room copies them all.
Output object(std::size_t members);

/// An array of `convert(item)` for each item.
template <typename Range, typename Convert>
Output arrayOf(const Range &items, Convert convert) {
  Output array = Output::array();
  for (const auto &item : items)
    array.push_back(convert(item));
  return array;
}

/// On one line, with a space after each colon and comma. It is ASCII, so safe on a terminal.
void writeLine(llvm::raw_ostream &os, const Output &value);
/// One member a line, and a line break at the end. It is ASCII too.
void writeIndented(llvm::raw_ostream &os, const Output &value);

/// Passes each element of an array to `emit`, so that only one is in memory at a time.
using Emit = llvm::function_ref<void(const Output &)>;
using Elements = llvm::function_ref<void(Emit emit)>;

/// Writes a document that is an array, one element a line.
void streamArray(llvm::raw_ostream &os, Elements elements);

/// Writes a document that is an object, one member a line, and ends it when destroyed.
class ObjectStream {
public:
  enum class Style : std::uint8_t {
    Report,
    /// For a file under version control: closing brackets have their own lines, and non-ASCII
    /// text is not escaped.
    Reviewed,
  };

  explicit ObjectStream(llvm::raw_ostream &os, Style style = Style::Report);
  ObjectStream(const ObjectStream &) = delete;
  ObjectStream &operator=(const ObjectStream &) = delete;
  ~ObjectStream();

  void member(llvm::StringRef key, const Output &value);
  /// A member that is an array, one element a line.
  void array(llvm::StringRef key, Elements elements);

private:
  void startMember(llvm::StringRef key);

  llvm::raw_ostream &os;
  bool isReviewed;
  bool isEmpty = true;
};

} // namespace tftidy::json
