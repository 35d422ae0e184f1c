#include "formats/protobuf/TextTranscoder.h"

#include "formats/Limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/wire_format.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <map>

namespace tftidy {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

struct Field;
/// The fields of a message, by number.
using Layout = std::vector<Field>;

/// What a `FieldDescriptor` says, in a form that is quick to ask.
struct Field {
  llvm::StringRef name;
  FieldDescriptor::Type type;
  std::uint32_t tag;
  bool isRepeated;
  bool isPacked;
  bool isInOneof;
  bool omitsDefault;
  const Layout *layout = nullptr;
  const llvm::StringMap<int> *enumerators = nullptr;
};

/// Describes each type of message and enum once.
class Schema {
public:
  const Layout &layoutOf(const Descriptor &type) {
    auto [entry, isNew] = layouts.try_emplace(&type);
    if (!isNew)
      return entry->second;
    for (int index = 0; index < type.field_count(); ++index)
      if (!type.field(index)->is_map()) // A map has an order of its own.
        entry->second.push_back(describe(*type.field(index)));
    std::ranges::sort(entry->second, {}, &Field::tag);
    return entry->second;
  }

private:
  Field describe(const FieldDescriptor &field) {
    Field result{.name = field.name(),
                 .type = field.type(),
                 .tag = google::protobuf::internal::WireFormat::MakeTag(&field),
                 .isRepeated = field.is_repeated(),
                 .isPacked = field.is_packed(),
                 .isInOneof = field.real_containing_oneof() != nullptr,
                 .omitsDefault = !field.is_repeated() && !field.has_presence()};
    if (field.message_type())
      result.layout = &layoutOf(*field.message_type());
    if (const auto *type = field.enum_type()) {
      auto [entry, isNew] = enums.try_emplace(type);
      for (int index = 0; isNew && index < type->value_count(); ++index)
        entry->second[type->value(index)->name()] = type->value(index)->number();
      result.enumerators = &entry->second;
    }
    return result;
  }

  std::map<const Descriptor *, Layout> layouts;
  std::map<const google::protobuf::EnumDescriptor *, llvm::StringMap<int>> enums;
};

template <typename Number>
std::optional<Number> numberIn(llvm::StringRef word) {
  llvm::StringRef digits = word.drop_front(word.starts_with("-") ? 1 : 0);
  bool isOctal = digits.size() > 1 && digits[0] == '0' && llvm::isDigit(digits[1]);
  Number number{};
  auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  return isOctal || error != std::errc() || end != word.end() ? std::nullopt
                                                              : std::optional(number);
}

/// The bits of the value that `word` spells, as the binary form holds them.
std::optional<std::uint64_t> bitsOf(llvm::StringRef word, const Field &field) {
  switch (field.type) {
  case FieldDescriptor::TYPE_INT32:
    return numberIn<std::int32_t>(word);
  case FieldDescriptor::TYPE_INT64:
    return numberIn<std::int64_t>(word);
  case FieldDescriptor::TYPE_UINT32:
    return numberIn<std::uint32_t>(word);
  case FieldDescriptor::TYPE_UINT64:
  case FieldDescriptor::TYPE_FIXED64:
    return numberIn<std::uint64_t>(word);
  case FieldDescriptor::TYPE_BOOL:
    return word == "true" || word == "false" ? std::optional(word == "true") : std::nullopt;
  case FieldDescriptor::TYPE_ENUM:
    if (auto known = field.enumerators->find(word); known != field.enumerators->end())
      return known->second;
    return std::nullopt;
  case FieldDescriptor::TYPE_DOUBLE:
    return llvm::transformOptional(numberIn<double>(word), std::bit_cast<std::uint64_t, double>);
  case FieldDescriptor::TYPE_FLOAT:
    // The parser, too, rounds twice.
    if (std::optional<double> number = numberIn<double>(word);
        number &&
        (!std::isfinite(*number) || std::abs(*number) <= std::numeric_limits<float>::max()))
      return std::bit_cast<std::uint32_t>(static_cast<float>(*number));
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

/// Each `read` function is false if it gives up.
class Transcoder {
public:
  explicit Transcoder(llvm::StringRef text) : at(text.begin()), end(text.end()) {
    wire.reserve(text.size() / 2);
  }

  std::optional<std::string> run(const Layout &layout) {
    if (!readFields(layout) || at != end || wire.size() > limits::fileBytes)
      return std::nullopt;
    return std::move(wire);
  }

private:
  /// Moves to the next token, and gives its first character; 0 at the end.
  char peek() {
    for (bool isComment = false; at != end && *at != '\0'; ++at) {
      if (*at == '\n' || *at == '#')
        isComment = *at == '#';
      else if (*at != ' ' && *at != '\r' && *at != '\t' && !isComment)
        return *at;
    }
    return '\0';
  }

  bool consume(char token) {
    bool isNext = peek() == token;
    at += isNext ? 1 : 0;
    return isNext;
  }

  /// A name or a number.
  llvm::StringRef takeWord() {
    static constexpr auto isWordPart = [] {
      std::array<bool, 256> table{};
      for (std::uint8_t c :
           std::string_view("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-"))
        table[c] = true;
      return table;
    }();
    peek();
    const char *begin = at;
    at = std::find_if(at, end, [](std::uint8_t c) { return !isWordPart[c]; });
    return llvm::StringRef(begin, at - begin);
  }

  bool readFields(const Layout &layout) {
    auto earliest = layout.begin();
    bool hasOneof = false;
    std::size_t packedStart = 0; // Of the content of a packed field that may go on; else 0.
    while (peek() != '}' && peek() != '\0') {
      auto field = std::ranges::find(earliest, layout.end(), takeWord(), &Field::name);
      if (field == layout.end() || (field->isInOneof && std::exchange(hasOneof, true)))
        return false;
      if (packedStart != 0 && field != earliest)
        closeBytes(std::exchange(packedStart, 0));
      if (field->isPacked && packedStart == 0)
        packedStart = openBytes(*field);
      if (!readValue(*field))
        return false;
      earliest = field + (field->isRepeated ? 0 : 1);
    }
    if (packedStart != 0)
      closeBytes(packedStart);
    return true;
  }

  bool readValue(const Field &field) {
    if (!consume(':') && !field.layout)
      return false;
    if (!field.layout && field.type != FieldDescriptor::TYPE_BYTES)
      return readNumber(field);

    std::size_t before = wire.size();
    std::size_t start = openBytes(field);
    if (field.layout ? !(consume('{') && readFields(*field.layout) && consume('}'))
                     : !(consume('"') && readString()))
      return false;
    if (field.omitsDefault && wire.size() == start)
      wire.resize(before);
    else
      closeBytes(start);
    return true;
  }

  bool readNumber(const Field &field) {
    std::optional<std::uint64_t> bits = bitsOf(takeWord(), field);
    if (!bits || (*bits == 0 && field.omitsDefault))
      return bits.has_value();
    if (!field.isPacked)
      addVarint(field.tag);
    bool isFloat = field.type == FieldDescriptor::TYPE_FLOAT;
    if (isFloat || field.type == FieldDescriptor::TYPE_DOUBLE ||
        field.type == FieldDescriptor::TYPE_FIXED64) {
      char bytes[8];
      llvm::support::endian::write64le(bytes, *bits);
      wire.append(bytes, isFloat ? 4 : 8);
    } else {
      addVarint(*bits);
    }
    return true;
  }

  /// From after the opening quote.
  bool readString() {
    while (at != end) {
      char c = *at++;
      if (c == '"' || c == '\n' || c == '\0')
        return c == '"';
      if (c != '\\')
        wire += c;
      else if (!readEscape())
        return false;
    }
    return false;
  }

  bool readEscape() {
    auto isOctal = [](char c) { return c >= '0' && c <= '7'; };
    if (end - at >= 3 && isOctal(at[0]) && isOctal(at[1]) && isOctal(at[2])) {
      wire += static_cast<char>(((at[0] & 7) << 6) | ((at[1] & 7) << 3) | (at[2] & 7));
      at += 3;
      return true;
    }
    std::size_t index = at == end ? llvm::StringRef::npos : llvm::StringRef("nrt\"'\\").find(*at++);
    if (index != llvm::StringRef::npos)
      wire += "\n\r\t\"'\\"[index];
    return index != llvm::StringRef::npos;
  }

  void addVarint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7)
      wire += static_cast<char>(value | 0x80);
    wire += static_cast<char>(value);
  }

  /// Leaves one byte for the length, which is enough for most, and returns where the content
  /// starts.
  std::size_t openBytes(const Field &field) {
    addVarint(field.tag);
    wire += '\0';
    return wire.size();
  }

  void closeBytes(std::size_t start) {
    std::uint64_t length = wire.size() - start;
    if (length >= 0x80)
      wire.insert(start, llvm::getULEB128Size(length) - 1, '\0');
    llvm::encodeULEB128(length, reinterpret_cast<std::uint8_t *>(&wire[start - 1]));
  }

  const char *at;
  const char *end;
  std::string wire;
};

} // namespace

std::optional<std::string> transcodeText(llvm::StringRef text, const Descriptor &type) {
  Schema schema;
  return Transcoder(text).run(schema.layoutOf(type));
}

} // namespace tftidy
