// Parsing `tf.train.Example` records into dense, sparse and ragged tensors.

#include "backend/ops/Families.h"
#include "backend/ops/host/ElementShape.h"
#include "backend/ops/host/SparseLists.h"
#include "formats/proto/example.pb.h"

namespace tftidy::backend {
namespace {

using llvm::StringRef;
using tensorflow::Feature;

/// The keys of the features that an op asks for, which are in the order of its outputs.
struct Request {
  std::vector<StringRef> sparse;
  std::vector<StringRef> dense;
  std::vector<StringRef> ragged;
  std::vector<Tensor> defaults; ///< One for each dense key.
};

class Parser {
public:
  explicit Parser(OpKernelContext &op) : op(op), batch(op.input(0).shape()) {
    require(batch.rank() <= 1, "the records must be a scalar or a vector");
    for (auto [index, record] : llvm::enumerate(op.input(0).strings()))
      require(examples.emplace_back().ParseFromString(record), "record {0} is not an Example",
              index);
  }

  void parse(const Request &request) {
    std::vector<std::optional<Shape>> shapes = op.shapesAttribute("dense_shapes");
    int sparse = request.sparse.size();
    int firstDense = 3 * sparse;
    int firstRagged = firstDense + request.dense.size();
    int ragged = request.ragged.size();
    require(op.outputCount() == firstRagged + (2 * ragged) &&
                llvm::all_equal({request.dense.size(), request.defaults.size(), shapes.size()}),
            "the numbers of keys, defaults, shapes and outputs do not agree");
    for (auto [index, key] : llvm::enumerate(request.sparse))
      parseSparse(key, index, sparse);
    for (auto [index, key, fallback, shape] :
         llvm::enumerate(request.dense, request.defaults, shapes)) {
      bool isPadded = shape && !shape->empty() && shape->front() < 0;
      ElementShape known = isPadded ? shape->from(1) : shape;
      const Shape &sizes = known.complete("to parse a dense feature");
      op.setOutput(firstDense + index,
                   isPadded ? parsePadded(key, fallback, sizes) : parseFixed(key, fallback, sizes));
    }
    for (auto [index, key] : llvm::enumerate(request.ragged))
      parseRagged(key, firstRagged + index, firstRagged + ragged + index);
  }

private:
  /// Null if the example lacks the feature, or gives it no list.
  const Feature *find(std::size_t example, StringRef key, DType dtype) const {
    for (const auto &entry : llvm::reverse(examples[example].features().feature())) {
      if (entry.key() != key)
        continue;
      const Feature &feature = entry.value();
      if (feature.kind_case() == Feature::KIND_NOT_SET)
        return nullptr;
      bool hasType = (dtype == DType::String && feature.has_bytes_list()) ||
                     (dtype == DType::F32 && feature.has_float_list()) ||
                     (dtype == DType::I64 && feature.has_int64_list());
      if (!hasType)
        fail("feature {0} of record {1} is not of {2}", quote(key), example, dtype);
      return &feature;
    }
    return nullptr;
  }

  static std::int64_t lengthOf(const Feature *feature) {
    return feature ? feature->bytes_list().value_size() + feature->float_list().value_size() +
                         feature->int64_list().value_size()
                   : 0;
  }

  static void append(TensorBuilder &values, const Feature *feature) {
    if (!feature)
      return;
    for (const std::string &text : feature->bytes_list().value())
      values.add(text);
    for (float number : feature->float_list().value())
      values.addNumber(number);
    for (std::int64_t number : feature->int64_list().value())
      values.addNumber(number);
  }

  void parseSparse(StringRef key, int output, int step) {
    DType dtype = op.outputType(output + step);
    SparseLists lists(op.machine, dtype);
    for (std::int64_t example = 0; example < std::ssize(examples); ++example) {
      append(lists.values, find(example, key, dtype));
      lists.endList(batch.empty() ? Shape() : Shape{example});
    }
    lists.setOutputs(op, batch, output, step);
  }

  void parseRagged(StringRef key, int valuesOutput, int splitsOutput) {
    DType dtype = op.outputType(valuesOutput);
    TensorBuilder values(op.machine, dtype);
    std::vector<std::int64_t> splits = {0};
    for (std::size_t example = 0; example < examples.size(); ++example) {
      append(values, find(example, key, dtype));
      splits.push_back(values.count());
    }
    op.setOutput(valuesOutput, values.finish());
    op.setOutput(splitsOutput, Tensor::ofInts(op.outputType(splitsOutput), splits));
  }

  Tensor parseFixed(StringRef key, const Tensor &fallback, const Shape &shape) const {
    if (fallback.count() > 0)
      requireShape(fallback, shape, "the default");
    Elements defaults(fallback);
    TensorBuilder values(op.machine, fallback.dtype());
    for (std::size_t example = 0; example < examples.size(); ++example) {
      const Feature *feature = find(example, key, fallback.dtype());
      if (!feature && fallback.count() == 0)
        fail("record {0} lacks feature {1}, which has no default", example, quote(key));
      if (feature && lengthOf(feature) != shape.count())
        fail("feature {0} of record {1} has {2}, but its shape is {3}", quote(key), example,
             pluralize(lengthOf(feature), "value"), shape);
      append(values, feature);
      for (std::int64_t index = 0; !feature && index < fallback.count(); ++index)
        values.add(defaults[index]);
    }
    return values.finish(batch + shape);
  }

  /// A feature with any number of rows, which is padded to the longest.
  Tensor parsePadded(StringRef key, const Tensor &padding, const Shape &row) const {
    require(padding.count() == 1, "the padding must be one value, and is {0}", padding);
    std::int64_t width = std::max<std::int64_t>(row.count(), 1);
    std::int64_t longest = 0;
    for (std::size_t example = 0; example < examples.size(); ++example) {
      std::int64_t length = lengthOf(find(example, key, padding.dtype()));
      if (length % width != 0)
        fail("feature {0} of record {1} has {2}, which are not whole rows of {3}", quote(key),
             example, pluralize(length, "value"), row);
      longest = std::max(longest, length);
    }
    TensorBuilder values(op.machine, padding.dtype());
    for (std::int64_t example = 0; example < std::ssize(examples); ++example) {
      append(values, find(example, key, padding.dtype()));
      while (values.count() < (example + 1) * longest)
        values.add(Elements(padding)[0]);
    }
    return values.finish(batch + Shape{longest / width} + row);
  }

  OpKernelContext &op;
  Shape batch;
  std::vector<tensorflow::Example> examples;
};

/// The strings of `count` inputs from `first` on.
std::vector<StringRef> keysIn(const OpKernelContext &op, int first, int count = 1) {
  std::vector<StringRef> keys;
  for (int index = first; index < first + count; ++index)
    llvm::append_range(keys, op.input(index).strings());
  return keys;
}

} // namespace

void addExampleOps(OpLibrary &ops) {
  ops.add("ParseExample", [](OpKernelContext &op) {
    int dense = op.shapesAttribute("dense_shapes").size();
    int sparse = op.inputCount() - 2 - (2 * dense);
    require(sparse >= 0, "there are fewer dense keys than shapes");
    requireRank(op.input(0), 1, "the records");
    Parser(op).parse({.sparse = keysIn(op, 2, sparse),
                      .dense = keysIn(op, 2 + sparse, dense),
                      .defaults = op.inputs(2 + sparse + dense)});
  });
  ops.add("ParseExampleV2", [](OpKernelContext &op) {
    Parser(op).parse({keysIn(op, 2), keysIn(op, 3), keysIn(op, 4), op.inputs(5)});
  });
  ops.add("ParseSingleExample", [](OpKernelContext &op) {
    requireRank(op.input(0), 0, "the record");
    Parser(op).parse({.sparse = op.stringsAttribute("sparse_keys"),
                      .dense = op.stringsAttribute("dense_keys"),
                      .defaults = op.inputs(1)});
  });
}

} // namespace tftidy::backend
