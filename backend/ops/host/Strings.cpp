// Joining, splitting, cutting and matching strings.

#include "backend/ops/Operands.h"
#include "backend/ops/host/SparseLists.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"

#include <re2/re2.h>

namespace tftidy::backend {
namespace {

using llvm::StringRef;

void mapStrings(OpKernelContext &op, llvm::function_ref<std::string(const std::string &)> change) {
  TensorBuilder results(op.machine, DType::String);
  for (const std::string &text : op.input(0).strings())
    results.add(change(text));
  op.setOutput(results.finish(op.input(0).shape()));
}

void measureStrings(OpKernelContext &op,
                    llvm::function_ref<std::int64_t(const std::string &)> measure) {
  op.setOutput(Tensor::ofInts(op.outputType(), op.input(0).shape(),
                              llvm::map_to_vector(op.input(0).strings(), measure)));
}

/// Joins within the limit on memory: a loop that joins a string to itself doubles it on each trip.
std::string joined(const OpKernelContext &op, llvm::ArrayRef<StringRef> parts) {
  StringRef separator = op.stringAttribute("separator");
  std::uint64_t size = 0;
  for (StringRef part : parts)
    size += part.size() + separator.size();
  requireRoom(op.machine, size, 1);
  return llvm::join(parts, separator);
}

void join(OpKernelContext &op) {
  std::vector<Tensor> inputs = op.inputs();
  Shape shape;
  for (const Tensor &input : inputs) {
    if (shape.empty())
      shape = input.shape();
    if (input.rank() > 0)
      requireShape(input, shape, "each input that is not a scalar");
  }
  TensorBuilder results(op.machine, DType::String);
  for (std::int64_t index = 0; index < shape.count(); ++index)
    results.add(joined(op, llvm::map_to_vector(inputs, [&](const Tensor &input) -> StringRef {
                         return input.strings()[input.rank() > 0 ? index : 0];
                       })));
  op.setOutput(results.finish(shape));
}

void reduceJoin(OpKernelContext &op) {
  const Tensor &input = op.input(0);
  // The axis that is named first varies fastest within a result.
  Shape reduced;
  for (std::int64_t axis : op.intsInput(1)) {
    axis = normalizeAxis(axis, input.rank());
    require(!llvm::is_contained(reduced, axis), "axis {0} is named twice", axis);
    reduced.insert(reduced.begin(), axis);
  }
  Shape kept;
  Shape shape;
  for (auto [axis, size] : llvm::enumerate(input.shape())) {
    bool isKept = !llvm::is_contained(reduced, axis);
    if (isKept)
      kept.push_back(axis);
    if (isKept || op.flag("keep_dims"))
      shape.push_back(isKept ? size : 1);
  }
  Tensor ordered = op.machine.copyOf(StridedView(input).transposed(kept + reduced));
  std::int64_t width = ordered.shape().from(kept.rank()).count();
  TensorBuilder results(op.machine, DType::String);
  for (std::int64_t index = 0; index < shape.count(); ++index)
    results.add(
        joined(op, llvm::to_vector_of<StringRef>(ordered.strings().slice(index * width, width))));
  op.setOutput(results.finish(shape));
}

void joinSegments(OpKernelContext &op) {
  const Tensor &ids = op.input(1);
  Tensor rows = asMatrix(op.input(0), ids.rank());
  requireShape(ids, op.input(0).shape().before(ids.rank()), "the segment ids");
  std::int64_t segments = scalarInput(op, 2).onlyInt();
  Tensor results = op.allocateOutput(0, Shape{segments} + op.input(0).shape().from(ids.rank()));
  std::int64_t width = rows.size(1);
  std::vector<std::vector<StringRef>> parts(results.count());
  for (auto [row, id] : llvm::enumerate(checkedIndices(ids, segments).ints()))
    for (std::int64_t k = 0; k < width; ++k)
      parts[(id * width) + k].emplace_back(rows.strings()[(row * width) + k]);
  for (auto [result, own] : llvm::zip_equal(results.strings(), parts))
    result = joined(op, llvm::ArrayRef(own).drop_while(std::mem_fn(&StringRef::empty)));
}

void splitStrings(OpKernelContext &op, llvm::function_ref<void(StringRef, TensorBuilder &)> split) {
  requireRank(op.input(0), 1, "the strings");
  SparseLists pieces(op.machine, DType::String);
  for (auto [row, text] : llvm::enumerate(op.input(0).strings())) {
    split(text, pieces.values);
    pieces.endList(row);
  }
  pieces.setOutputs(op, op.input(0).shape());
}

void splitAtCharacters(OpKernelContext &op) {
  StringRef delimiters = scalarInput(op, 1).onlyString();
  bool skipsEmpty = op.flag("skip_empty");
  splitStrings(op, [&](StringRef text, TensorBuilder &pieces) {
    if (delimiters.empty() || text.empty()) {
      for (std::size_t at = 0; at < text.size(); ++at)
        pieces.add(text.substr(at, 1));
      return;
    }
    for (std::size_t start = 0; start <= text.size();) {
      StringRef piece = text.slice(start, text.find_first_of(delimiters, start));
      if (!piece.empty() || !skipsEmpty)
        pieces.add(piece);
      start += piece.size() + 1;
    }
  });
}

/// As Python's `str.split` does.
void splitAtSeparator(OpKernelContext &op) {
  StringRef separator = scalarInput(op, 1).onlyString();
  int most = op.intAttribute("maxsplit") > 0 ? op.intAttribute("maxsplit") : -1;
  splitStrings(op, [&](StringRef text, TensorBuilder &pieces) {
    llvm::SmallVector<StringRef> found;
    if (!separator.empty()) {
      text.split(found, separator, most);
    } else {
      for (text = text.ltrim(); !text.empty() && std::ssize(found) != most; text = text.ltrim())
        text = text.drop_front(found.emplace_back(text.take_until(llvm::isSpace)).size());
      if (std::ssize(found) == most || !text.empty())
        found.push_back(text);
    }
    for (StringRef piece : found)
      pieces.add(piece);
  });
}

/// Where each unit of `text` starts, and then where it ends. A unit is a byte or a UTF-8 character.
std::vector<std::size_t> unitOffsets(const OpKernelContext &op, StringRef text) {
  bool isUtf8 = op.stringAttribute("unit") == "UTF8_CHAR";
  std::vector<std::size_t> offsets;
  for (auto [offset, byte] : llvm::enumerate(text.bytes()))
    if (!isUtf8 || (byte & 0xC0) != 0x80)
      offsets.push_back(offset);
  offsets.push_back(text.size());
  return offsets;
}

void substr(OpKernelContext &op) {
  requireShape(op.input(2), op.input(1).shape(), "the lengths");
  Shape shape = broadcastShapes(op.input(0).shape(), op.input(1).shape());
  require(shape.rank() <= 2 || op.input(1).rank() == 0 ||
              op.input(1).shape() == op.input(0).shape(),
          "it broadcasts only to a vector or a matrix");
  auto spread = [&](int index) {
    return op.machine.copyOf(StridedView(op.input(index)).broadcastTo(shape));
  };
  Tensor texts = spread(0);
  TensorBuilder results(op.machine, DType::String);
  for (auto [text, position, length] :
       llvm::zip_equal(texts.strings(), spread(1).ints(), spread(2).ints())) {
    std::vector<std::size_t> offsets = unitOffsets(op, text);
    std::int64_t units = std::ssize(offsets) - 1;
    if (position < -units || position > units)
      fail("{0} has no position {1}", quote(text), position);
    std::int64_t first = position < 0 ? position + units : position;
    std::int64_t taken = length < 0 ? units - first : std::min(length, units - first);
    results.add(StringRef(text).slice(offsets[first], offsets[first + taken]));
  }
  op.setOutput(results.finish(shape));
}

/// The static forms of the regex ops have as attributes what the others have as inputs.
std::string inputOrAttribute(const OpKernelContext &op, int index, StringRef key) {
  return op.inputCount() > 1 ? op.input(index).onlyString() : op.stringAttribute(key).str();
}

struct Pattern : RE2 {
  explicit Pattern(const OpKernelContext &op)
      : RE2(inputOrAttribute(op, 1, "pattern"), RE2::Quiet) {
    if (!ok())
      fail("{0} is not a regular expression", quote(pattern()));
  }
};

void replace(OpKernelContext &op) {
  Pattern pattern(op);
  std::string rewrite = inputOrAttribute(op, 2, "rewrite");
  mapStrings(op, [&](std::string text) {
    requireRoom(op.machine, text.size() + 1, rewrite.size());
    if (op.flag("replace_global"))
      RE2::GlobalReplace(&text, pattern, rewrite);
    else
      RE2::Replace(&text, pattern, rewrite);
    return text;
  });
}

/// TensorFlow's Base64 is the kind for URLs.
std::string encodeBase64(const std::string &bytes, bool isPadded) {
  std::string text = llvm::encodeBase64(bytes);
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return isPadded ? text : StringRef(text).rtrim('=').str();
}

std::string decodeBase64(const std::string &given) {
  std::string text = given;
  std::ranges::replace(text, '-', '+');
  std::ranges::replace(text, '_', '/');
  text.resize(llvm::alignTo(text.size(), 4), '=');
  std::vector<char> bytes;
  if (llvm::errorToBool(llvm::decodeBase64(text, bytes)) ||
      given.find_first_of("+/") != std::string::npos)
    fail("{0} is not URL-safe Base64", quote(given));
  return {bytes.begin(), bytes.end()};
}

} // namespace

void addStringOps(OpLibrary &ops) {
  ops.add("StringJoin", join);
  ops.add("ReduceJoin", reduceJoin);
  ops.add("UnsortedSegmentJoin", joinSegments);
  ops.add("StringSplit", splitAtCharacters);
  ops.add("StringSplitV2", splitAtSeparator);
  ops.add("Substr", substr);
  ops.add("StringLength", [](OpKernelContext &op) {
    measureStrings(op, [&](StringRef text) { return unitOffsets(op, text).size() - 1; });
  });
  ops.add("StringStrip", [](OpKernelContext &op) {
    mapStrings(op, [](StringRef text) { return text.trim().str(); });
  });
  ops.add("RegexFullMatch StaticRegexFullMatch", [](OpKernelContext &op) {
    Pattern pattern(op);
    measureStrings(op, [&](const std::string &text) { return RE2::FullMatch(text, pattern); });
  });
  ops.add("RegexReplace StaticRegexReplace", replace);
  ops.add("EncodeBase64", [](OpKernelContext &op) {
    mapStrings(op, [&](const std::string &bytes) { return encodeBase64(bytes, op.flag("pad")); });
  });
  ops.add("DecodeBase64", [](OpKernelContext &op) { mapStrings(op, decodeBase64); });
}

} // namespace tftidy::backend
