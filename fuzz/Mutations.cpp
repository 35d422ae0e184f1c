#include "fuzz/Mutations.h"

#include "formats/protobuf/Wire.h"
#include "fuzz/Table.h"

namespace tftidy::fuzz {
namespace {

using llvm::StringRef;

constexpr std::int64_t edgeNumbers[] = {0,         1,         2,         3,         20,
                                        101,       -1,        -2,        1000,      1 << 30,
                                        INT32_MAX, INT32_MIN, 1LL << 32, INT64_MAX, INT64_MIN};

template <typename Range>
auto pick(const Range &range, Random &random) {
  return range[random() % std::size(range)];
}

/// `whole`, with `replacement` where its own `part` is.
std::string spliced(StringRef whole, StringRef part, const llvm::Twine &replacement) {
  std::size_t start = part.begin() - whole.begin();
  return (whole.take_front(start) + replacement + whole.drop_front(start + part.size())).str();
}

bool isInWord(char c) { return llvm::isAlnum(c) || StringRef("_.%@#!^-").contains(c); }

/// Parts that start alike can often stand for each other.
char kindOf(StringRef part) {
  if (part.ends_with('\n'))
    return '\n';
  if (llvm::isDigit(part.front()) || part.front() == '-')
    return '0';
  if (llvm::isAlpha(part.front()))
    return llvm::isUpper(part.front()) ? 'A' : 'a';
  return part.front();
}

std::vector<StringRef> partsOf(StringRef text) {
  std::vector<StringRef> parts;
  std::vector<std::size_t> brackets;
  std::size_t line = 0;
  for (std::size_t at = 0, end = 1; at < text.size(); at = end++) {
    if (isInWord(text[at]) || text[at] == '"') {
      end = text[at] == '"' ? text.find_first_of("\"\n", end) : text.find_if_not(isInWord, at) - 1;
      end = std::min(end, text.size() - 1) + 1;
      parts.push_back(text.slice(at, end));
    } else if (StringRef("([{<").contains(text[at])) {
      brackets.push_back(at);
    } else if (StringRef(")]}>").contains(text[at]) && !brackets.empty() && text[at - 1] != '-') {
      parts.push_back(text.slice(brackets.back(), end));
      brackets.pop_back();
    } else if (text[at] == '\n') {
      parts.push_back(text.slice(std::exchange(line, end), end));
    }
  }
  return parts;
}

/// One in `odds`.
bool happens(unsigned odds, Random &random) { return random() % odds == 0; }

} // namespace

std::string mutateText(StringRef text, Random &random) {
  std::vector<StringRef> parts = partsOf(text);
  if (parts.empty())
    return text.str();
  StringRef part = pick(parts, random);
  char kind = kindOf(part);
  if (kind == '0')
    return spliced(text, part, std::to_string(pick(edgeNumbers, random)));
  if (happens(8, random))
    return spliced(text, part,
                   StringRef("([{<\"").contains(kind) ? part.take_front().str() + part.back() : "");
  if (happens(8, random))
    return spliced(text, part, part + (kind == '\n' ? "" : ", ") + part);
  if (kind == '"' && happens(6, random))
    return spliced(text, part,
                   part.drop_back() + ":" + llvm::Twine(pick(edgeNumbers, random)) + "\"");
  llvm::erase_if(parts, [&](StringRef other) { return kindOf(other) != kind; });
  return spliced(text, part, pick(parts, random));
}

std::string mutateMessage(StringRef message, Random &random,
                          llvm::function_ref<std::string(StringRef)> mutateBytes) {
  std::vector<WireField> fields;
  WireReader reader(message);
  while (std::optional<WireField> field = reader.next())
    fields.push_back(*field);
  if (reader.failed() || fields.empty() || happens(16, random))
    return mutateBytes(message);

  WireField field = pick(fields, random);
  if (happens(12, random))
    return spliced(message, field.encoded, "");
  if (happens(12, random))
    return spliced(message, field.encoded, pick(fields, random).encoded + field.encoded);
  std::uint64_t number = happens(12, random) ? 1 + (random() % 20) : field.number;
  if (field.type != WireType::Bytes || happens(24, random))
    return spliced(message, field.encoded,
                   varint(number << 3) +
                       varint(happens(2, random) ? pick(edgeNumbers, random) : random() % 40));
  std::string payload = mutateMessage(field.payload, random, mutateBytes);
  return spliced(message, field.encoded,
                 varint((number << 3) | 2) + varint(payload.size()) + payload);
}

} // namespace tftidy::fuzz
