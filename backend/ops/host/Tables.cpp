// Lookup tables. A table that is not dense is a map, which is exported in the order of its keys'
// bytes.

#include "backend/ops/Families.h"
#include "backend/ops/host/DenseBuckets.h"
#include "backend/ops/host/ElementShape.h"
#include "backend/ops/host/ModelAsset.h"
#include "backend/ops/host/ParseNumber.h"

namespace tftidy::backend {
namespace {

enum class Kind : std::uint8_t {
  Static, ///< Filled once.
  Mutable,
  Dense, ///< Mutable, with keys that may be vectors.
};

class Table : public Object {
public:
  Table(const OpKernelContext &op, Kind kind)
      : kind(kind), keyType(op.typeAttribute("key_dtype")),
        valueType(op.typeAttribute("value_dtype")), machine(op.machine),
        isFilled(kind != Kind::Static) {
    if (op.has("value_shape"))
      valueShape = ElementShape(op.shapeAttribute("value_shape")).complete("to make a table");
    require(!op.has("value_shape") ||
                (kind == Kind::Dense ? valueShape.rank() <= 1 : valueShape.rank() == 1),
            "a value cannot have the shape {0}", valueShape);
    if (kind != Kind::Dense)
      return;
    for (const Tensor &key : op.inputs())
      requireDType(key, keyType, "a reserved key");
    keyShape = op.input(0).shape();
    require(keyShape.rank() <= 1 && keyShape.count() > 0, "a key cannot have the shape {0}",
            keyShape);
    buckets.emplace(op, valueType, valueShape.count());
  }

  std::int64_t size() const { return buckets ? buckets->size() : entries.size(); }
  bool isReady() const { return isFilled; }

  Tensor find(const Tensor &keys, const Tensor &fallback) const {
    requireFilled();
    Shape shape = batchShape(keys) + valueShape;
    requireDType(fallback, valueType, "the default");
    bool hasOwnDefaults = kind == Kind::Mutable && fallback.shape() == shape;
    if (!hasOwnDefaults)
      requireShape(fallback, valueShape, "the default");
    Elements defaults(fallback);
    TensorBuilder values(machine, valueType);
    std::int64_t width = valueShape.count();
    if (buckets) {
      Elements held(buckets->values);
      for (std::int64_t bucket : buckets->find(rowsOf(keys)))
        for (std::int64_t k = 0; k < width; ++k)
          values.add(bucket < 0 ? defaults[k] : held[(bucket * width) + k]);
      return values.finish(shape);
    }
    forEachKey(keys, [&](std::int64_t index, const std::string &key) {
      auto found = entries.find(key);
      for (std::int64_t k = 0; k < width; ++k)
        values.add(found != entries.end() ? found->second.value[k]
                                          : defaults[(hasOwnDefaults ? index * width : 0) + k]);
    });
    return values.finish(shape);
  }

  void insert(const Tensor &keys, const Tensor &values) {
    requireMutable();
    requireShape(values, batchShape(keys) + valueShape, "the values");
    if (buckets)
      return buckets->insert(rowsOf(keys), valueRows(values, batchShape(keys).count()));
    store(keys, values);
  }

  void remove(const Tensor &keys) {
    requireMutable();
    if (buckets)
      return buckets->remove(rowsOf(keys));
    forEachKey(keys, [&](std::int64_t, const std::string &key) { entries.erase(key); });
  }

  /// Replaces all entries. A static table may only be given again those that it has.
  void fill(const Tensor &keys, const Tensor &values) {
    if (buckets)
      return buckets->adopt(rowsOf(keys.reshaped(Shape{keys.size(0)} + keyShape)),
                            valueRows(values, keys.size(0)));
    requireShape(values, batchShape(keys) + valueShape, "the values");
    if (kind == Kind::Static && isFilled) {
      require(keys.count() == size(), "the table is already filled, with other entries");
      return;
    }
    entries.clear();
    store(keys, values);
    isFilled = true;
  }

  /// The keys and the values. A dense table gives all its buckets, as two matrices.
  std::pair<Tensor, Tensor> exported() const {
    requireFilled();
    if (buckets)
      return {machine.copyOf(buckets->keys), machine.copyOf(buckets->values)};
    std::vector<llvm::StringRef> order(entries.keys().begin(), entries.keys().end());
    llvm::sort(order);
    TensorBuilder keys(machine, keyType);
    TensorBuilder values(machine, valueType);
    for (llvm::StringRef key : order) {
      for (const std::string &element : entries.at(key).key)
        keys.add(element);
      for (const std::string &element : entries.at(key).value)
        values.add(element);
    }
    return {keys.finish(), values.finish(Shape{size()} + valueShape)};
  }

  std::vector<Tensor> contents() const override {
    if (!isFilled)
      return {};
    auto [keys, values] = exported();
    return {keys, values};
  }

  const Kind kind;
  const DType keyType;
  const DType valueType;

private:
  using Cells = llvm::SmallVector<std::string, 1>;
  struct Entry {
    Cells key;
    Cells value;
  };

  static Cells cellsOf(const Elements &elements, std::int64_t index, std::int64_t width) {
    Cells cells;
    for (std::int64_t k = 0; k < width; ++k)
      cells.emplace_back(elements[(index * width) + k]);
    return cells;
  }

  /// The shape of `keys` without that of one key.
  Shape batchShape(const Tensor &keys) const {
    requireDType(keys, keyType, "the keys");
    int rank = keys.rank() - keyShape.rank();
    require(rank >= 0 && keys.shape().from(rank) == keyShape,
            "the shape of the keys must end in {0}, and they are {1}", keyShape, keys);
    return keys.shape().before(rank);
  }

  Tensor rowsOf(const Tensor &keys) const {
    return keys.reshaped({batchShape(keys).count(), keyShape.count()});
  }

  Tensor valueRows(const Tensor &values, std::int64_t count) const {
    requireDType(values, valueType, "the values");
    return values.reshaped({count, valueShape.count()});
  }

  void forEachKey(const Tensor &keys,
                  llvm::function_ref<void(std::int64_t, const std::string &)> visit) const {
    Elements elements(keys);
    std::int64_t width = keyShape.count();
    for (std::int64_t index = 0, end = batchShape(keys).count(); index < end; ++index)
      visit(index, elements.key(index * width, width));
  }

  void store(const Tensor &keys, const Tensor &values) {
    requireDType(values, valueType, "the values");
    Elements keyElements(keys);
    Elements valueElements(values);
    forEachKey(keys, [&](std::int64_t index, const std::string &key) {
      Cells value = cellsOf(valueElements, index, valueShape.count());
      auto [place, isNew] = entries.try_emplace(key);
      if (kind == Kind::Static && !isNew && place->second.value != value)
        fail("the key {0} is given two different values", spellElement(keys, index));
      place->second = {cellsOf(keyElements, index, keyShape.count()), std::move(value)};
    });
  }

  void requireFilled() const { require(isFilled, "the table is not initialised"); }
  void requireMutable() const { require(kind != Kind::Static, "the table cannot be changed"); }

  DeviceContext &machine;
  bool isFilled;
  Shape keyShape;
  Shape valueShape;
  std::optional<DenseBuckets> buckets;
  llvm::StringMap<Entry> entries;
};

Table &tableOf(const OpKernelContext &op) { return op.object<Table>(0, "a table"); }

Table &staticTableOf(const OpKernelContext &op) {
  Table &table = tableOf(op);
  require(table.kind == Kind::Static, "only a HashTable has an initialiser");
  return table;
}

/// Where the keys or the values of a table are in each line of a file.
class Column {
public:
  Column(const OpKernelContext &op, llvm::StringRef attribute, DType dtype)
      : index(op.intAttribute(attribute)), offset(op.intAttribute("offset")), dtype(dtype),
        delimiter(op.stringAttribute("delimiter")), cells(op.machine, dtype) {
    require(delimiter.size() == 1, "the delimiter must be one character");
    require(index >= wholeLine, "`{0}` cannot be {1}", attribute, index);
    require(index != lineNumber || dtype == DType::I64, "line numbers are of int64, not {0}",
            dtype);
  }

  void add(llvm::StringRef line) {
    if (index == lineNumber)
      return cells.addNumber(static_cast<std::uint64_t>(cells.count()) + offset);
    if (index != wholeLine) {
      llvm::SmallVector<llvm::StringRef> fields;
      line.split(fields, delimiter);
      require(index < std::ssize(fields), "line {0} of the file has no column {1}",
              cells.count() + 1, index);
      line = fields[index];
    }
    if (dtype == DType::String)
      return cells.add(line);
    addParsedNumber(cells, dtype, line);
  }

  Tensor finish() { return cells.finish(); }

private:
  static constexpr std::int64_t lineNumber = -1;
  static constexpr std::int64_t wholeLine = -2;

  std::int64_t index;
  std::int64_t offset; ///< The number of the first line.
  DType dtype;
  llvm::StringRef delimiter;
  TensorBuilder cells;
};

void fillFromFile(OpKernelContext &op) {
  Table &table = staticTableOf(op);
  if (table.isReady())
    return;
  Column keys(op, "key_index", table.keyType);
  Column values(op, "value_index", table.valueType);
  std::unique_ptr<llvm::MemoryBuffer> file = readAsset(op.files(), op.input(1).onlyString());
  std::int64_t wanted = op.intAttribute("vocab_size");
  std::int64_t lines = 0;
  for (llvm::StringRef rest = file->getBuffer(); !rest.empty() && lines != wanted; ++lines) {
    std::string line(rest.split('\n').first);
    rest = rest.split('\n').second;
    llvm::erase(line, '\r');
    require(!line.empty(), "line {0} of the file is empty", lines + 1);
    keys.add(line);
    values.add(line);
  }
  require(lines > 0 && lines >= wanted, "the file has only {0}", pluralize(lines, "line"));
  table.fill(keys.finish(), values.finish());
}

} // namespace

void addTableOps(OpLibrary &ops) {
  auto add = [&](llvm::StringRef name, const OpFunction &run) {
    ops.add(llvm::formatv("{0} {0}V2", name).str(), run);
  };
  auto addKind = [&](llvm::StringRef name, Kind kind) {
    add(name, [=](OpKernelContext &op) {
      op.setHandle(op.shared("table", [&] { return std::make_shared<Table>(op, kind); }));
    });
    ops.add(("Anonymous" + name).str(),
            [=](OpKernelContext &op) { op.setHandle(std::make_shared<Table>(op, kind)); });
  };
  addKind("HashTable", Kind::Static);
  addKind("MutableHashTable", Kind::Mutable);
  addKind("MutableHashTableOfTensors", Kind::Mutable);
  addKind("MutableDenseHashTable", Kind::Dense);

  add("InitializeTable", [](OpKernelContext &op) {
    requireRank(op.input(1), 1, "the keys");
    staticTableOf(op).fill(op.input(1), op.input(2));
  });
  add("InitializeTableFromTextFile", fillFromFile);
  add("LookupTableImport", [](OpKernelContext &op) { tableOf(op).fill(op.input(1), op.input(2)); });
  add("LookupTableInsert",
      [](OpKernelContext &op) { tableOf(op).insert(op.input(1), op.input(2)); });
  ops.add("LookupTableRemoveV2", [](OpKernelContext &op) { tableOf(op).remove(op.input(1)); });
  add("LookupTableFind",
      [](OpKernelContext &op) { op.setOutput(tableOf(op).find(op.input(1), op.input(2))); });
  add("LookupTableSize",
      [](OpKernelContext &op) { op.setOutput(Tensor::ofInt(DType::I64, tableOf(op).size())); });
  add("LookupTableExport", [](OpKernelContext &op) {
    auto [keys, values] = tableOf(op).exported();
    requireDType(keys, op.outputType(0), "the keys");
    requireDType(values, op.outputType(1), "the values");
    op.setOutput(0, keys);
    op.setOutput(1, values);
  });
}

} // namespace tftidy::backend
