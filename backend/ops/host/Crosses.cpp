// Features that are made of several others: crosses of columns, and n-grams of a sequence.

#include "backend/ops/Operands.h"
#include "backend/ops/host/Hashes.h"
#include "backend/ops/host/SparseLists.h"
#include "backend/ops/host/SparseTensor.h"

namespace tftidy::backend {
namespace {

using llvm::StringRef;
using Splits = std::vector<std::int64_t>;

Splits checkedSplits(const Tensor &given, std::int64_t count) {
  requireRank(given, 1, "the splits");
  Splits splits = given.ints();
  require(!splits.empty() && splits.front() == 0 && splits.back() == count &&
              llvm::is_sorted(splits),
          "the splits must rise from 0 to the number of values");
  return splits;
}

/// The values of one feature, strings or int64, for each example of a batch.
struct Column {
  static Column ofDense(const Tensor &values) {
    requireRank(values, 2, "a dense feature");
    Column column{values, {}, true};
    for (std::int64_t row = 0; row <= values.size(0); ++row)
      column.splits.push_back(row * values.size(1));
    return column;
  }

  static Column ofSparse(const OpKernelContext &op, int first, int step) {
    SparseTensor sparse = SparseTensor::ofInputs(op, first, step);
    require(sparse.shape.rank() == 2, "a sparse feature must have rank 2");
    requireRoom(op.machine, sparse.shape[0], sizeof(std::int64_t));
    Column column{sparse.values, {0}};
    std::int64_t next = 0;
    for (std::int64_t row = 0; row < sparse.shape[0]; ++row) {
      while (next < std::ssize(sparse.places) && sparse.places[next][0] == row)
        ++next;
      column.splits.push_back(next);
    }
    return column;
  }

  bool hasStrings() const { return values.dtype() == DType::String; }
  StringRef bytes(std::int64_t index) const { return Elements(values)[index]; }
  std::int64_t number(std::int64_t index) const {
    return values.reshaped({values.count()}).row(index).onlyInt();
  }

  Tensor values;
  Splits splits;
  bool isDense = false;
};

/// Makes one value of a cross from an index into the values of each column.
using Crosser = std::function<void(llvm::ArrayRef<Column>, const Shape &indices, TensorBuilder &)>;

Crosser joining(StringRef separator) {
  return [separator](llvm::ArrayRef<Column> columns, const Shape &indices, TensorBuilder &values) {
    llvm::SmallVector<std::string> parts;
    for (auto [column, index] : llvm::zip_equal(columns, indices))
      parts.push_back(column.hasStrings() ? column.bytes(index).str()
                                          : std::to_string(column.number(index)));
    values.add(llvm::join(parts, separator));
  };
}

std::uint64_t plainHash(const Column &column, std::int64_t index) {
  return column.hasStrings() ? fingerprint(column.bytes(index)) : column.number(index);
}

Crosser hashing(std::int64_t buckets, std::optional<std::uint64_t> key,
                const std::function<std::uint64_t(const Column &, std::int64_t)> &hashOf) {
  return [=](llvm::ArrayRef<Column> columns, const Shape &indices, TensorBuilder &values) {
    std::optional<std::uint64_t> hash = key;
    for (auto [column, index] : llvm::zip_equal(columns, indices))
      hash = hash ? joinFingerprints(*hash, hashOf(column, index)) : hashOf(column, index);
    values.addNumber(*hash % (buckets > 0 ? buckets : INT64_MAX));
  };
}

Crosser crosserOfAttributes(const OpKernelContext &op) {
  return op.flag("hashed_output")
             ? hashing(op.intAttribute("num_buckets"), op.intAttribute("hash_key"), plainHash)
             : joining("_X_");
}

/// Adds every combination, with the last column changing fastest, and calls `endRow` after those of
/// each example. Returns the number of examples.
std::int64_t cross(const OpKernelContext &op, llvm::ArrayRef<Column> columns,
                   const Crosser &crosser, TensorBuilder &values,
                   llvm::function_ref<void(std::int64_t)> endRow) {
  std::int64_t rows = columns.empty() ? 0 : std::ssize(columns.front().splits) - 1;
  for (const Column &column : columns)
    require(std::ssize(column.splits) == rows + 1, "the features differ in the size of the batch");
  for (std::int64_t row = 0; row < rows; ++row) {
    Shape counts;
    for (const Column &column : columns)
      counts.push_back(column.splits[row + 1] - column.splits[row]);
    requireRoom(op.machine, counts.count(), sizeof(std::int64_t));
    for (std::int64_t combination = 0; combination < counts.count(); ++combination) {
      Shape indices = coordinatesOf(combination, counts);
      for (auto [index, column] : llvm::zip_equal(indices, columns))
        index += column.splits[row];
      crosser(columns, indices, values);
    }
    endRow(row);
  }
  return rows;
}

/// The last `options` inputs are no features.
void crossSparse(OpKernelContext &op, int options, const Crosser &crosser) {
  int sparse = op.typesAttribute("sparse_types").size();
  if (!op.has("sparse_types")) // MLIR leaves it out. Only the values and shapes of sparse ones are
                               // vectors.
    sparse = llvm::count_if(op.inputs(0, op.inputCount() - options),
                            [](const Tensor &input) { return input.rank() == 1; }) /
             2;
  std::vector<Column> columns;
  columns.reserve(op.inputCount());
  for (int index = 0; index < sparse; ++index)
    columns.push_back(Column::ofSparse(op, index, sparse));
  for (int index = 3 * sparse; index < op.inputCount() - options; ++index)
    columns.push_back(Column::ofDense(op.input(index)));
  SparseLists lists(op.machine, op.outputType(1));
  std::int64_t rows =
      cross(op, columns, crosser, lists.values, [&](std::int64_t row) { lists.endList(row); });
  lists.setOutputs(op, {rows});
}

void crossWithSalt(OpKernelContext &op) {
  int last = op.inputCount() - 1;
  Shape salt = op.intsInput(last);
  bool isStrong = scalarInput(op, last - 1).onlyInt() != 0;
  require(salt.rank() == 2, "the salt must have two numbers");
  crossSparse(op, 3,
              hashing(scalarInput(op, last - 2).onlyInt(), std::nullopt,
                      [&](const Column &column, std::int64_t index) {
                        if (!isStrong && column.isDense)
                          return plainHash(column, index);
                        // TensorFlow hashes only the low half of an integer.
                        StringRef bytes = column.hasStrings() ? column.bytes(index)
                                                              : column.bytes(index).take_front(4);
                        return isStrong ? keyedHash(salt, bytes) : fingerprint(bytes);
                      }));
}

void crossRagged(OpKernelContext &op) {
  StringRef order = op.stringAttribute("input_order");
  int ragged = order.count('R');
  int sparse = order.count('S');
  int nextRagged = 0;
  int nextSparse = 2 * ragged;
  int nextDense = nextSparse + (3 * sparse);
  std::vector<Column> columns;
  for (char kind : order) {
    require(StringRef("RSD").contains(kind), "{0} is no order of inputs", quote(order));
    if (kind == 'R') {
      const Tensor &values = op.input(nextRagged);
      requireRank(values, 1, "a ragged feature");
      columns.push_back({values, checkedSplits(op.input(ragged + nextRagged++), values.count())});
    } else {
      columns.push_back(kind == 'S' ? Column::ofSparse(op, nextSparse++, sparse)
                                    : Column::ofDense(op.input(nextDense++)));
    }
  }
  TensorBuilder values(op.machine, op.outputType());
  Splits splits = {0};
  cross(op, columns, crosserOfAttributes(op), values,
        [&](std::int64_t) { splits.push_back(values.count()); });
  op.setOutput(values.finish());
  op.setOutput(1, Tensor::ofInts(op.outputType(1), splits));
}

/// Adds each run of `width` words, once `padding` more are put at both ends.
void addNgrams(const OpKernelContext &op, llvm::ArrayRef<std::string> words, std::int64_t width,
               std::int64_t padding, TensorBuilder &ngrams) {
  requireRoom(op.machine, padding, 2 * sizeof(StringRef));
  std::vector<StringRef> padded(padding, op.stringAttribute("left_pad"));
  llvm::append_range(padded, words);
  padded.insert(padded.end(), padding, op.stringAttribute("right_pad"));
  for (std::int64_t first = 0; first <= std::ssize(padded) - width; ++first)
    ngrams.add(
        llvm::join(llvm::ArrayRef(padded).slice(first, width), op.stringAttribute("separator")));
}

void makeNgrams(OpKernelContext &op) {
  llvm::ArrayRef<std::string> words = op.input(0).strings();
  Shape widths = op.intsAttribute("ngram_widths");
  std::int64_t padding = op.intAttribute("pad_width");
  require(llvm::all_of(widths, [](std::int64_t width) { return width > 0; }),
          "each width must be above 0");
  Splits splits =
      op.input(1).count() == 0 ? Splits() : checkedSplits(op.input(1), std::ssize(words));
  Splits ends(splits.size());
  TensorBuilder ngrams(op.machine, DType::String);
  for (std::size_t row = 1; row < splits.size() && !words.empty(); ++row) {
    llvm::ArrayRef<std::string> own = words.slice(splits[row - 1], splits[row] - splits[row - 1]);
    for (std::int64_t width : widths)
      addNgrams(op, own, width, padding < 0 ? width - 1 : std::min(padding, width - 1), ngrams);
    if (op.flag("preserve_short_sequences") && ngrams.count() == ends[row - 1] && !own.empty()) {
      require(padding >= 0 && padding <= INT32_MAX,
              "short sequences are kept only with a width of padding");
      addNgrams(op, own, std::ssize(own) + (2 * padding), padding, ngrams);
    }
    ends[row] = ngrams.count();
  }
  op.setOutput(ngrams.finish());
  op.setOutput(1, Tensor::ofInts(op.outputType(1), ends));
}

} // namespace

void addCrossOps(OpLibrary &ops) {
  ops.add("SparseCross", [](OpKernelContext &op) { crossSparse(op, 0, crosserOfAttributes(op)); });
  ops.add("SparseCrossV2", [](OpKernelContext &op) {
    crossSparse(op, 1, joining(scalarInput(op, op.inputCount() - 1).onlyString()));
  });
  ops.add("SparseCrossHashed", crossWithSalt);
  ops.add("RaggedCross", crossRagged);
  ops.add("StringNGrams", makeNgrams);
}

} // namespace tftidy::backend
