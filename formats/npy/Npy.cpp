#include "formats/npy/Npy.h"

#include "formats/ReadError.h"
#include "formats/proto/tensor.pb.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FormatVariadic.h"

#include <algorithm>
#include <cstring>

namespace tftidy {
namespace {

using namespace tensorflow;
using llvm::StringRef;

constexpr llvm::StringLiteral magic = "\x93NUMPY";

struct NumberType {
  llvm::StringLiteral code;
  DataType dtype;
};

/// The first row with a code says what it is read as.
constexpr NumberType numberTypes[] = {
    {"b1", DT_BOOL},      {"i1", DT_INT8},        {"i2", DT_INT16},   {"i4", DT_INT32},
    {"i8", DT_INT64},     {"u1", DT_UINT8},       {"u2", DT_UINT16},  {"u4", DT_UINT32},
    {"u8", DT_UINT64},    {"f2", DT_HALF},        {"f4", DT_FLOAT},   {"f8", DT_DOUBLE},
    {"c8", DT_COMPLEX64}, {"c16", DT_COMPLEX128}, {"i1", DT_QINT8},   {"i2", DT_QINT16},
    {"i4", DT_QINT32},    {"u1", DT_QUINT8},      {"u2", DT_QUINT16}, {"f4", DT_BFLOAT16},
};

struct Header {
  StringRef descr;
  bool isFortranOrder = false;
  std::vector<std::int64_t> shape;
};

/// Reads the Python dictionary that starts the file.
class HeaderParser {
public:
  explicit HeaderParser(StringRef text) : text(text) {}

  llvm::Expected<Header> parse() {
    std::optional<StringRef> descr;
    std::optional<bool> isFortranOrder;
    std::optional<std::vector<std::int64_t>> shape;
    bool isWellFormed = consume("{") && listUntil("}", [&] {
                          std::optional<StringRef> key = quoted();
                          if (!key || !consume(":"))
                            return false;
                          if (key == "descr")
                            return (descr = quoted()).has_value();
                          if (key == "fortran_order")
                            return (isFortranOrder = boolean()).has_value();
                          return key == "shape" && (shape = tuple()).has_value();
                        });
    if (!descr && text.starts_with("[("))
      return readError("the array has records with named fields, which no tensor has");
    if (!isWellFormed || !text.trim().empty() || !descr || !isFortranOrder || !shape)
      return readError("the header is not a dictionary of 'descr', 'fortran_order' and 'shape'");
    return Header{*descr, *isFortranOrder, std::move(*shape)};
  }

private:
  bool consume(StringRef token) {
    text = text.ltrim();
    return text.consume_front(token);
  }

  bool listUntil(StringRef closer, llvm::function_ref<bool()> item) {
    while (!consume(closer)) {
      if (!item())
        return false;
      if (!consume(","))
        return consume(closer);
    }
    return true;
  }

  std::optional<StringRef> quoted() {
    for (StringRef quote : {"'", "\""}) {
      if (!consume(quote))
        continue;
      StringRef content = text.take_front(text.find(quote));
      text = text.drop_front(content.size());
      return consume(quote) ? std::optional(content) : std::nullopt;
    }
    return std::nullopt;
  }

  std::optional<bool> boolean() {
    if (consume("True"))
      return true;
    return consume("False") ? std::optional(false) : std::nullopt;
  }

  std::optional<std::vector<std::int64_t>> tuple() {
    std::vector<std::int64_t> sizes;
    auto size = [&] {
      if (text.consumeInteger(10, sizes.emplace_back()))
        return false;
      text.consume_front("L"); // Python 2 marks long integers.
      return true;
    };
    if (!consume("(") || !listUntil(")", size))
      return std::nullopt;
    return sizes;
  }

  StringRef text;
};

struct ElementType {
  DataType dtype = DT_INVALID;
  std::size_t bytes = 0;
  std::size_t swappedBytes = 1; ///< The size of the words whose bytes must be reversed.
  bool isUnicode = false;
};

llvm::Expected<ElementType> parseType(StringRef descr) {
  StringRef code = descr;
  bool isBigEndian = code.starts_with(">");
  if (!code.empty() && StringRef("<>|=").contains(code.front()))
    code = code.drop_front();

  if (code.starts_with("O"))
    return readError("the array holds pickled Python objects, which are never loaded; save "
                     "strings with `array.astype(numpy.bytes_)`");
  std::uint32_t length = 0;
  if (!code.substr(1).getAsInteger(10, length) && length > 0) {
    if (code.front() == 'S')
      return ElementType{DT_STRING, length};
    if (code.front() == 'U')
      return ElementType{DT_STRING, std::size_t{4} * length, isBigEndian ? 4U : 1U, true};
  }
  for (const NumberType &type : numberTypes) {
    if (type.code != code)
      continue;
    std::size_t bytes = storedElementBytes(type.dtype);
    std::size_t word = code.front() == 'c' ? bytes / 2 : bytes;
    return ElementType{type.dtype, bytes, isBigEndian ? word : 1};
  }
  std::string shown;
  llvm::raw_string_ostream(shown).write_escaped(descr.take_front(32));
  return readError("the array's type '" + shown + "' is not one that a tensor can have");
}

/// Takes the magic, the version and the header from the front of `content`.
llvm::Expected<Header> takeHeader(StringRef &content) {
  if (!content.consume_front(magic))
    return readError(content.starts_with("PK")
                         ? "this is a .npz archive; save each array to a .npy file of its own"
                         : "this is not a .npy file");
  auto truncated = [] { return readError("the file ends within its header"); };
  if (content.size() < 6)
    return truncated();
  unsigned major = content.bytes_begin()[0];
  unsigned minor = content.bytes_begin()[1];
  if (major < 1 || major > 3 || minor != 0)
    return readError(
        llvm::formatv("the file has version {0}.{1}; 1.0 to 3.0 are read", major, minor));
  namespace endian = llvm::support::endian;
  std::size_t size =
      major == 1 ? endian::read16le(content.begin() + 2) : endian::read32le(content.begin() + 2);
  content = content.drop_front(major == 1 ? 4 : 6);
  if (size > content.size())
    return truncated();
  StringRef text = content.take_front(size);
  content = content.drop_front(size);
  return HeaderParser(text).parse();
}

std::string fromFortranOrder(StringRef data, llvm::ArrayRef<std::int64_t> shape,
                             std::size_t elementBytes) {
  struct Axis {
    std::int64_t size;
    std::size_t stride;
    std::int64_t position = 0;
  };
  llvm::SmallVector<Axis> axes;
  std::size_t stride = elementBytes;
  for (std::int64_t size : shape) {
    if (size > 1)
      axes.push_back({size, stride});
    stride *= size;
  }

  std::string result(data.size(), '\0');
  std::size_t source = 0;
  for (std::size_t target = 0; target < result.size(); target += elementBytes) {
    std::memcpy(&result[target], data.begin() + source, elementBytes);
    for (Axis &axis : llvm::reverse(axes)) {
      source += axis.stride;
      if (++axis.position < axis.size)
        break;
      source -= axis.stride * axis.size;
      axis.position = 0;
    }
  }
  return result;
}

std::optional<std::string> utf8From(StringRef codePoints) {
  std::string text;
  for (std::size_t at = 0; at < codePoints.size(); at += 4) {
    char buffer[UNI_MAX_UTF8_BYTES_PER_CODE_POINT];
    char *end = buffer;
    if (!llvm::ConvertCodePointToUTF8(llvm::support::endian::read32le(codePoints.begin() + at),
                                      end))
      return std::nullopt;
    text.append(buffer, end);
  }
  return text;
}

llvm::Expected<std::vector<std::string>> splitStrings(StringRef data, const ElementType &type) {
  std::vector<std::string> strings;
  for (; !data.empty(); data = data.drop_front(type.bytes)) {
    StringRef cell = data.take_front(type.bytes);
    std::optional<std::string> text = type.isUnicode ? utf8From(cell) : cell.str();
    if (!text)
      return readError(llvm::formatv("string {0} is not valid Unicode", strings.size()));
    strings.emplace_back(StringRef(*text).rtrim('\0'));
  }
  return strings;
}

void writeHeader(llvm::raw_ostream &os, StringRef descr, llvm::ArrayRef<std::int64_t> shape) {
  std::string header =
      llvm::formatv("{{'descr': '{0}', 'fortran_order': False, 'shape': ({1}{2}), }", descr,
                    llvm::make_range(shape.begin(), shape.end()), shape.size() == 1 ? "," : "");
  constexpr std::size_t alignment = 64;
  std::size_t unpadded = magic.size() + 4 + header.size() + 1;
  header.append(llvm::alignTo(unpadded, alignment) - unpadded, ' ').push_back('\n');
  os << magic << '\1' << '\0';
  llvm::support::endian::write<std::uint16_t>(os, header.size(), llvm::endianness::little);
  os << header;
}

} // namespace

llvm::Expected<Array> parseNpy(StringRef content) {
  llvm::Expected<Header> header = takeHeader(content);
  if (!header)
    return header.takeError();
  llvm::Expected<ElementType> type = parseType(header->descr);
  if (!type)
    return type.takeError();
  std::optional<std::int64_t> count = checkedElementCount(header->shape);
  if (!count)
    return readError("the array's shape is not one that a tensor can have");
  if (llvm::SaturatingMultiply<std::uint64_t>(*count, type->bytes) != content.size())
    return readError(llvm::formatv("the header promises {0} elements of {1} bytes, but {2} bytes "
                                   "follow it",
                                   *count, type->bytes, content.size()));

  std::string bytes = header->isFortranOrder ? fromFortranOrder(content, header->shape, type->bytes)
                                             : content.str();
  if (type->swappedBytes > 1)
    for (auto word = bytes.begin(); word != bytes.end(); word += type->swappedBytes)
      std::reverse(word, word + type->swappedBytes);
  if (type->dtype == DT_BOOL)
    for (char &byte : bytes)
      byte = static_cast<char>(byte != 0);
  if (type->dtype != DT_STRING)
    return Array{type->dtype, std::move(header->shape), std::move(bytes)};

  llvm::Expected<std::vector<std::string>> strings = splitStrings(bytes, *type);
  if (!strings)
    return strings.takeError();
  return Array{DT_STRING, std::move(header->shape), {}, std::move(*strings)};
}

llvm::Error writeNpy(llvm::raw_ostream &os, const Array &array) {
  if (array.dtype == DT_STRING) {
    std::size_t width = 1;
    for (const std::string &text : array.strings)
      width = std::max(width, text.size());
    writeHeader(os, "|S" + std::to_string(width), array.shape);
    for (const std::string &text : array.strings)
      (os << text).write_zeros(width - text.size());
    return llvm::Error::success();
  }

  const NumberType *type = std::ranges::find(numberTypes, array.dtype, &NumberType::dtype);
  if (type == std::end(numberTypes))
    return llvm::createStringError("a .npy file cannot hold the type " +
                                   storedTypeName(array.dtype));
  writeHeader(os, ((storedElementBytes(array.dtype) == 1 ? "|" : "<") + type->code).str(),
              array.shape);
  if (array.dtype != DT_BFLOAT16) {
    os << array.bytes;
    return llvm::Error::success();
  }
  // A bfloat16 is the upper half of a float32.
  for (std::size_t at = 0; at < array.bytes.size(); at += 2)
    os << '\0' << '\0' << array.bytes[at] << array.bytes[at + 1];
  return llvm::Error::success();
}

} // namespace tftidy
