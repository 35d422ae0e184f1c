// Between strings and numbers: printing, parsing and hashing.

#include "backend/ops/Families.h"
#include "backend/ops/host/Hashes.h"
#include "backend/ops/host/ParseNumber.h"

#include "llvm/Support/Format.h"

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

void hashToBuckets(OpKernelContext &op, llvm::function_ref<std::uint64_t(StringRef)> hash) {
  std::int64_t buckets = op.intAttribute("num_buckets");
  require(buckets > 0, "there cannot be {0} buckets", buckets);
  std::vector<std::int64_t> ids;
  for (const std::string &text : op.input(0).strings())
    ids.push_back(hash(text) % buckets);
  op.setOutput(Tensor::ofInts(DType::I64, op.input(0).shape(), ids));
}

/// A row of eight bytes for each row of the input.
void fingerprintRows(OpKernelContext &op) {
  require(op.input(1).onlyString() == "farmhash64", "there is no method {0}",
          quote(op.input(1).onlyString()));
  const Tensor &input = op.input(0);
  TensorBuilder hashes(op.machine, DType::U64);
  for (std::int64_t index = 0; index < input.size(0); ++index) {
    Tensor row = input.row(index);
    if (row.dtype() != DType::String) {
      hashes.addNumber(fingerprint(row.bytes()));
      continue;
    }
    TensorBuilder parts(op.machine, DType::U64);
    for (const std::string &text : row.strings())
      parts.addNumber(fingerprint(text));
    Tensor joined = parts.finish();
    hashes.addNumber(joined.count() == 1 ? joined.onlyInt() : fingerprint(joined.bytes()));
  }
  op.setOutput(hashes.finish().bitcast(DType::U8, {input.size(0), 8}));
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
  ops.add("StringToHashBucketFast", [](OpKernelContext &op) { hashToBuckets(op, fingerprint); });
  ops.add("StringToHashBucketStrong", [](OpKernelContext &op) {
    hashToBuckets(op,
                  [key = op.intsAttribute("key")](StringRef text) { return keyedHash(key, text); });
  });
  ops.add("Fingerprint", fingerprintRows);
}

} // namespace tftidy::backend
