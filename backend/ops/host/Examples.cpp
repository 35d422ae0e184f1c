// Parsing `Example` and `SequenceExample` records into dense, sparse and ragged tensors.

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
  std::vector<StringRef> sparse = {};
  std::vector<StringRef> dense = {};
  std::vector<StringRef> ragged = {};
  std::vector<Tensor> defaults = {}; ///< One for each dense key.
};

class Parser {
public:
  /// An `Example` is read as a `SequenceExample` with only a context, as their bytes are the same.
  explicit Parser(OpKernelContext &op) : op(op), batch(op.input(0).shape()) {
    require(batch.rank() <= 1, "the records must be a scalar or a vector");
    for (auto [index, record] : llvm::enumerate(op.input(0).strings()))
      require(examples.emplace_back().ParseFromString(record), "record {0} is not an Example",
              index);
  }

  /// Returns the number of outputs that it has set, which are the first.
  int parse(const Request &request, StringRef shapesKey = "dense_shapes") {
    std::vector<std::optional<Shape>> shapes = op.shapesAttribute(shapesKey);
    int sparse = request.sparse.size();
    int firstDense = 3 * sparse;
    int firstRagged = firstDense + request.dense.size();
    int ragged = request.ragged.size();
    require(op.outputCount() >= firstRagged + (2 * ragged) &&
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
    return firstRagged + (2 * ragged);
  }

  /// `mayBeMissing` has the dense keys whose lists count as empty where a record lacks them.
  void parseSequences(const Request &context, const Request &lists,
                      llvm::ArrayRef<StringRef> mayBeMissing) {
    int next = parse(context, "context_dense_shapes");
    int sparse = lists.sparse.size();
    for (StringRef key : lists.sparse)
      parseSparseList(key, next++, sparse);
    next += 2 * sparse;

    std::vector<std::optional<Shape>> shapes = op.shapesAttribute("feature_list_dense_shapes");
    require(shapes.size() == lists.dense.size(), "the numbers of keys and shapes do not agree");
    int lengthsAfter = op.node.is(ops::ParseSingleSequenceExample) ? 0 : shapes.size();
    for (auto [key, shape] : llvm::zip_equal(lists.dense, shapes)) {
      Tensor lengths = parseDenseList(key, ElementShape(shape).complete("to parse a dense feature"),
                                      llvm::is_contained(mayBeMissing, key), next);
      if (lengthsAfter > 0)
        op.setOutput(next + lengthsAfter, lengths);
      ++next;
    }
    next += lengthsAfter;
    for (StringRef key : lists.ragged)
      parseRaggedList(key, next++, lists.ragged.size());
  }

private:
  /// Null if the example lacks the feature, or gives it no list.
  const Feature *find(std::size_t example, StringRef key, DType dtype) const {
    for (const auto &entry : llvm::reverse(examples[example].context().feature()))
      if (entry.key() == key)
        return checked(entry.value(), example, key, dtype);
    return nullptr;
  }

  /// The steps of a feature list. Nothing if the example lacks it.
  std::optional<std::vector<const Feature *>> findList(std::size_t example, StringRef key,
                                                       DType dtype) const {
    for (const auto &entry : llvm::reverse(examples[example].feature_lists().feature_list())) {
      if (entry.key() != key)
        continue;
      std::vector<const Feature *> steps;
      for (const Feature &feature : entry.value().feature())
        steps.push_back(checked(feature, example, key, dtype));
      return steps;
    }
    return std::nullopt;
  }

  std::vector<const Feature *> stepsOf(std::size_t example, StringRef key, DType dtype) const {
    return findList(example, key, dtype).value_or(std::vector<const Feature *>());
  }

  static const Feature *checked(const Feature &feature, std::size_t example, StringRef key,
                                DType dtype) {
    if (feature.kind_case() == Feature::KIND_NOT_SET)
      return nullptr;
    bool hasType = (dtype == DType::String && feature.has_bytes_list()) ||
                   (dtype == DType::F32 && feature.has_float_list()) ||
                   (dtype == DType::I64 && feature.has_int64_list());
    if (!hasType)
      fail("feature {0} of record {1} is not of {2}", quote(key), example, dtype);
    return &feature;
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

  void parseSparseList(StringRef key, int output, int step) {
    DType dtype = op.outputType(output + step);
    SparseLists lists(op.machine, dtype);
    std::int64_t longest = 0;
    for (std::int64_t example = 0; example < std::ssize(examples); ++example) {
      std::int64_t time = 0;
      for (const Feature *feature : stepsOf(example, key, dtype)) {
        append(lists.values, feature);
        lists.endList(coordinatesOf(example, batch) + Shape{time++});
      }
      longest = std::max(longest, time);
    }
    lists.setOutputs(op, batch + Shape{longest}, output, step);
  }

  /// Pads each list with zeros to the longest, and returns their lengths.
  Tensor parseDenseList(StringRef key, const Shape &shape, bool mayBeMissing, int output) {
    DType dtype = op.outputType(output);
    std::vector<std::int64_t> lengths;
    std::int64_t longest = 0;
    for (std::size_t example = 0; example < examples.size(); ++example) {
      if (!mayBeMissing && !findList(example, key, dtype))
        fail("record {0} lacks the feature list {1}", example, quote(key));
      longest = std::max(longest, lengths.emplace_back(std::ssize(stepsOf(example, key, dtype))));
    }
    TensorBuilder values(op.machine, dtype);
    for (std::int64_t example = 0; example < std::ssize(examples); ++example) {
      for (const Feature *feature : stepsOf(example, key, dtype)) {
        if (lengthOf(feature) != shape.count())
          fail("a step of feature {0} of record {1} has {2}, but its shape is {3}", quote(key),
               example, pluralize(lengthOf(feature), "value"), shape);
        append(values, feature);
      }
      while (values.count() < (example + 1) * longest * shape.count())
        values.add(std::string(widthOf(dtype), '\0'));
    }
    op.setOutput(output, values.finish(batch + Shape{longest} + shape));
    return Tensor::ofInts(DType::I64, batch, lengths);
  }

  void parseRaggedList(StringRef key, int output, int step) {
    DType dtype = op.outputType(output);
    TensorBuilder values(op.machine, dtype);
    std::vector<std::int64_t> outer = {0};
    std::vector<std::int64_t> inner = {0};
    for (std::size_t example = 0; example < examples.size(); ++example) {
      for (const Feature *feature : stepsOf(example, key, dtype)) {
        append(values, feature);
        inner.push_back(values.count());
      }
      outer.push_back(std::ssize(inner) - 1);
    }
    op.setOutput(output, values.finish());
    op.setOutput(output + step, Tensor::ofInts(op.outputType(output + step), outer));
    op.setOutput(output + (2 * step), Tensor::ofInts(op.outputType(output + (2 * step)), inner));
  }

  OpKernelContext &op;
  Shape batch;
  std::vector<tensorflow::SequenceExample> examples;
};

/// The strings of `count` inputs from `first` on.
std::vector<StringRef> keysIn(const OpKernelContext &op, int first, int count = 1) {
  std::vector<StringRef> keys;
  for (int index = first; index < first + count; ++index)
    llvm::append_range(keys, op.input(index).strings());
  return keys;
}

void parseSequenceExamples(OpKernelContext &op) {
  std::vector<StringRef> dense = keysIn(op, 6);
  requireShape(op.input(8), op.input(6).shape(), "the flags of lists that may be missing");
  std::vector<StringRef> mayBeMissing;
  for (auto [key, may] : llvm::zip_equal(dense, op.input(8).ints()))
    if (may)
      mayBeMissing.push_back(key);
  Parser(op).parseSequences({keysIn(op, 2), keysIn(op, 3), keysIn(op, 4), op.inputs(9)},
                            {keysIn(op, 5), dense, keysIn(op, 7)}, mayBeMissing);
}

void parseSingleSequenceExample(OpKernelContext &op) {
  requireRank(op.input(0), 0, "the record");
  int next = 2;
  auto nextKeys = [&](const char *countKey) {
    int count = op.intAttribute(countKey);
    return keysIn(op, std::exchange(next, next + count), count);
  };
  Request context{nextKeys("Ncontext_sparse"), nextKeys("Ncontext_dense")};
  Request lists{nextKeys("Nfeature_list_sparse"), nextKeys("Nfeature_list_dense")};
  context.defaults = op.inputs(next, context.dense.size());
  Parser(op).parseSequences(context, lists, keysIn(op, 1));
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
  ops.add("ParseSequenceExample", [](OpKernelContext &op) {
    Parser(op).parseSequences({op.stringsAttribute("context_sparse_keys"),
                               op.stringsAttribute("context_dense_keys"),
                               {},
                               op.inputs(2)},
                              {op.stringsAttribute("feature_list_sparse_keys"),
                               op.stringsAttribute("feature_list_dense_keys")},
                              op.stringsAttribute("feature_list_dense_missing_assumed_empty"));
  });
  ops.add("ParseSequenceExampleV2", parseSequenceExamples);
  ops.add("ParseSingleSequenceExample", parseSingleSequenceExample);
}

} // namespace tftidy::backend
