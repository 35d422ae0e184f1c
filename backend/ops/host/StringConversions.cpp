// Between strings and numbers: printing, parsing and hashing.

#include "backend/ops/Families.h"
#include "backend/ops/host/ParseNumber.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/SipHash.h"

#include <farmhash.h>

namespace tftidy::backend {
namespace {

using llvm::StringRef;

std::string printed(const std::string &format, auto number) {
  std::string text;
  llvm::raw_string_ostream(text) << llvm::format(format.c_str(), number);
  return text;
}

/// The `printf` format that the attributes of an AsString describe.
std::string formatFor(const OpKernelContext &op, DType dtype) {
  StringRef fill = op.stringAttribute("fill");
  std::int64_t width = op.intAttribute("width");
  std::int64_t precision = op.intAttribute("precision");
  bool isScientific = op.flag("scientific");
  bool isShortest = op.flag("shortest");
  require(fill.size() <= 1 && StringRef(" +-0#").contains(fill), "`fill` cannot be {0}",
          quote(fill));
  require(!isScientific || !isShortest, "`scientific` and `shortest` exclude each other");
  require(isFloat(dtype) || (!isScientific && !isShortest && precision < 0),
          "only floats have a precision and an exponent, and the input is of {0}", dtype);
  constexpr std::int64_t widest = 1 << 16;
  if (std::max(width, precision) > widest)
    unsupported("a width or a precision can be at most {0}", widest);

  std::string format = "%" + fill.str();
  if (width > 0)
    format += std::to_string(width);
  if (precision >= 0)
    format += "." + std::to_string(precision);
  if (dtype == DType::String)
    return format + "s";
  if (!isFloat(dtype))
    return format + (isUnsigned(dtype) ? "lu" : "ld");
  if (isShortest)
    return format + "g";
  return format + (isScientific ? "e" : "f");
}

void asString(OpKernelContext &op) {
  Tensor input = op.input(0);
  bool isComplex = input.dtype() == DType::C64 || input.dtype() == DType::C128;
  if (isComplex)
    input =
        input.bitcast(input.dtype() == DType::C64 ? DType::F32 : DType::F64, {input.count(), 2});
  DType dtype = input.dtype();
  std::string format = formatFor(op, dtype);

  TensorBuilder texts(op.machine, DType::String);
  if (dtype == DType::String) {
    for (const std::string &text : input.strings())
      texts.add(op.intAttribute("width") > 0 ? printed(format, text.c_str()) : text);
  } else if (dtype == DType::Bool) {
    for (std::int64_t value : input.ints())
      texts.add(value ? "true" : "false");
  } else if (isInteger(dtype)) {
    for (std::int64_t value : input.ints())
      texts.add(printed(format, value));
  } else if (isComplex) {
    std::vector<double> parts = input.numbers();
    for (std::size_t at = 0; at < parts.size(); at += 2)
      texts.add("(" + printed(format, parts[at]) + "," + printed(format, parts[at + 1]) + ")");
  } else {
    for (double value : input.numbers())
      texts.add(printed(format, value));
  }
  op.setOutput(texts.finish(op.input(0).shape()));
}

std::string summarizeElement(const Tensor &element) {
  if (element.dtype() == DType::String)
    return "\"" + element.onlyString() + "\"";
  if (isFloat(element.dtype()) && element.dtype() != DType::F64) {
    std::string brief = printed("%.6g", element.onlyNumber());
    bool isExact = std::strtof(brief.c_str(), nullptr) == element.onlyNumber();
    return isExact ? brief : printed("%.9g", element.onlyNumber());
  }
  return element.dtype() == DType::Bool ? std::to_string(element.onlyInt())
                                        : spellElement(element, 0);
}

/// Nested brackets, with `edge` entries at each end of every axis. A negative `edge` keeps all.
void summarize(const OpKernelContext &op, std::string &text, const Tensor &tensor,
               std::int64_t edge, int depth = 0) {
  requireRoom(op.machine, text.size(), 1);
  if (tensor.rank() == 0) {
    text += summarizeElement(tensor);
    return;
  }
  std::string gap =
      tensor.rank() == 1 ? " " : std::string(tensor.rank() - 1, '\n') + std::string(depth + 1, ' ');
  text += "[";
  for (std::int64_t index = 0, size = tensor.size(0); index < size; ++index) {
    if (index > 0)
      text += gap;
    if (index == edge && size - edge > edge) {
      text += "...";
      index = size - edge - 1;
    } else {
      summarize(op, text, tensor.row(index), edge, depth + 1);
    }
  }
  text += "]";
}

void format(OpKernelContext &op) {
  StringRef placeholder = op.stringAttribute("placeholder");
  require(!placeholder.empty(), "the placeholder is empty");
  llvm::SmallVector<StringRef> pieces;
  op.stringAttribute("template").split(pieces, placeholder);
  require(std::ssize(pieces) == op.inputCount() + 1, "the template has {0} for {1}",
          pluralize(pieces.size() - 1, "placeholder"), pluralize(op.inputCount(), "input"));
  std::string text = pieces.front().str();
  for (auto [input, piece] : llvm::zip_equal(op.inputs(), llvm::drop_begin(pieces))) {
    summarize(op, text, input, op.intAttribute("summarize"));
    text += piece;
  }
  op.setOutput(Tensor::ofString(std::move(text)));
}

/// MurmurHash64A, with the seed that TensorFlow uses.
std::uint64_t murmurHash(StringRef text) {
  constexpr std::uint64_t multiplier = 0xC6A4A7935BD1E995;
  auto mix = [](std::uint64_t bits) { return bits ^ (bits >> 47); };
  std::uint64_t hash = 0xDECAFCAFFE ^ (text.size() * multiplier);
  for (; text.size() >= 8; text = text.drop_front(8)) {
    std::uint64_t word = llvm::support::endian::read64le(text.begin());
    hash = (hash ^ (mix(word * multiplier) * multiplier)) * multiplier;
  }
  if (!text.empty()) {
    char tail[8] = {};
    llvm::copy(text, tail);
    hash = (hash ^ llvm::support::endian::read64le(tail)) * multiplier;
  }
  return mix(mix(hash) * multiplier);
}

void hashToBuckets(OpKernelContext &op, llvm::function_ref<std::uint64_t(StringRef)> hash) {
  std::int64_t buckets = op.intAttribute("num_buckets");
  require(buckets > 0, "there cannot be {0} buckets", buckets);
  std::vector<std::int64_t> ids;
  for (const std::string &text : op.input(0).strings())
    ids.push_back(hash(text) % buckets);
  op.setOutput(Tensor::ofInts(DType::I64, op.input(0).shape(), ids));
}

void hashWithKey(OpKernelContext &op) {
  Shape words = op.intsAttribute("key");
  require(words.size() == 2, "the key must have two numbers, and has {0}", words.size());
  std::uint8_t key[16];
  llvm::support::endian::write64le(key, words[0]);
  llvm::support::endian::write64le(key + 8, words[1]);
  hashToBuckets(op, [&](StringRef text) {
    std::uint8_t hash[8];
    llvm::getSipHash_2_4_64(llvm::arrayRefFromStringRef(text), key, hash);
    return llvm::support::endian::read64le(hash);
  });
}

} // namespace

void addStringConversionOps(OpLibrary &ops) {
  ops.add("AsString", asString);
  ops.add("StringFormat", format);
  ops.add("StringToNumber", [](OpKernelContext &op) {
    TensorBuilder numbers(op.machine, op.outputType());
    for (const std::string &text : op.input(0).strings())
      addParsedNumber(numbers, op.outputType(), text);
    op.setOutput(numbers.finish(op.input(0).shape()));
  });
  ops.add("StringToHashBucket", [](OpKernelContext &op) { hashToBuckets(op, murmurHash); });
  ops.add("StringToHashBucketFast", [](OpKernelContext &op) {
    hashToBuckets(op,
                  [](StringRef text) { return util::Fingerprint64(text.begin(), text.size()); });
  });
  ops.add("StringToHashBucketStrong", hashWithKey);
}

} // namespace tftidy::backend
