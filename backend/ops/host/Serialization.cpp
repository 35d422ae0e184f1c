// Tensors, dense and sparse, as strings, variants or handles that can go through a queue.

#include "backend/ops/Operands.h"
#include "backend/ops/host/SparseTensor.h"
#include "backend/tensor/Arrays.h"
#include "formats/proto/tensor.pb.h"

#include "llvm/Support/LEB128.h"

namespace tftidy::backend {
namespace {

/// A variant that holds a tensor.
struct Wrapped : Object {
  explicit Wrapped(Tensor value) : value(std::move(value)) {}
  std::vector<Tensor> contents() const override { return {value}; }

  Tensor value;
};

/// As `Tensor::AsProtoTensorContent`, in which strings follow all their lengths.
std::string serialize(const Tensor &tensor) {
  if (holdsObjects(tensor.dtype()))
    unsupported("a tensor of {0} cannot be serialised", tensor.dtype());
  tensorflow::TensorProto proto;
  proto.set_dtype(static_cast<tensorflow::DataType>(tensor.dtype()));
  tensorflow::TensorShapeProto &shape = *proto.mutable_tensor_shape();
  for (std::int64_t size : tensor.shape())
    shape.add_dim()->set_size(size);
  llvm::raw_string_ostream content(*proto.mutable_tensor_content());
  if (tensor.dtype() == DType::String) {
    for (const std::string &text : tensor.strings())
      llvm::encodeULEB128(text.size(), content);
    llvm::interleave(tensor.strings(), content, "");
  } else {
    content << tensor.bytes();
  }
  return proto.SerializeAsString();
}

Tensor parse(const OpKernelContext &op, const std::string &text) {
  tensorflow::TensorProto proto;
  require(proto.ParseFromString(text) && proto.dtype() != tensorflow::DT_INVALID,
          "a string is not a serialised tensor");
  return decodeTensor(proto,
                      [&](DType dtype, const Shape &shape) { return op.allocate(dtype, shape); });
}

/// The rows of input 0 to 2, each without the first axis.
std::vector<SparseTensor> rowsOf(const OpKernelContext &op) {
  SparseTensor whole = SparseTensor::ofInputs(op, 0);
  require(whole.shape.rank() > 1, "a batch of sparse tensors must have a rank of at least 2");
  whole.requireInside();
  whole.requireOrdered();
  requireRoom(op.machine, whole.shape[0], sizeof(SparseTensor));
  auto groups = whole.groups(1);
  std::vector<SparseTensor> rows;
  for (std::int64_t index = 0; index < whole.shape[0]; ++index) {
    SparseTensor &row = rows.emplace_back(whole.only(op.machine, groups[{index}]));
    row.shape = row.shape.from(1);
    for (Shape &place : row.places)
      place = place.from(1);
  }
  return rows;
}

/// The inverse, for any shape of `batch`. Each size of a row is the largest that any has.
void setStacked(OpKernelContext &op, llvm::ArrayRef<SparseTensor> rows, const Shape &batch) {
  require(!rows.empty(), "there are no sparse tensors");
  Shape shape = rows.front().shape;
  std::vector<Shape> places;
  std::vector<Tensor> values;
  for (auto [index, row] : llvm::enumerate(rows)) {
    require(row.shape.rank() == shape.rank(), "the sparse tensors differ in rank");
    for (auto [size, own] : llvm::zip_equal(shape, row.shape))
      size = std::max(size, own);
    for (const Shape &place : row.places)
      places.push_back(coordinatesOf(index, batch) + place);
    values.push_back(row.values);
  }
  SparseTensor(std::move(places), concatenate(op.machine, op.outputType(1), {}, values),
               batch + shape)
      .setOutputs(op);
}

void setSerialized(OpKernelContext &op, llvm::ArrayRef<SparseTensor> rows, const Shape &batch) {
  Tensor result = op.allocateOutput(0, batch + Shape{3});
  std::size_t next = 0;
  for (const SparseTensor &row : rows)
    for (const Tensor &part : row.parts()) {
      if (result.dtype() == DType::String)
        result.strings()[next++] = serialize(part);
      else
        result.objects()[next++] = std::make_shared<Wrapped>(snapshotOf(op.machine, part));
    }
}

void deserialize(OpKernelContext &op) {
  const Tensor &input = op.input(0);
  require(input.size(-1) == 3, "each sparse tensor must have 3 parts, and they are {0}", input);
  auto part = [&](std::int64_t index) {
    if (input.dtype() == DType::String)
      return parse(op, input.strings()[index]);
    const auto *wrapped = dynamic_cast<const Wrapped *>(input.objects()[index].get());
    require(wrapped, "a variant holds no tensor");
    return wrapped->value;
  };
  std::vector<SparseTensor> rows;
  for (std::int64_t first = 0; first < input.count(); first += 3)
    rows.emplace_back(part(first), part(first + 1), part(first + 2));
  setStacked(op, rows, input.shape().before(input.rank() - 1));
}

/// Sparse tensors that wait to be taken by their numbers.
struct SparseStore : Object {
  std::vector<Tensor> contents() const override {
    std::vector<Tensor> tensors;
    for (const SparseTensor &sparse : llvm::make_second_range(held))
      llvm::append_range(tensors, sparse.parts());
    return tensors;
  }

  std::map<std::int64_t, SparseTensor> held;
  std::int64_t nextHandle = 0;
};

SparseStore &storeOf(const OpKernelContext &op) {
  return static_cast<SparseStore &>(
      *op.shared("map of sparse tensors", [] { return std::make_shared<SparseStore>(); }));
}

Tensor store(OpKernelContext &op, llvm::ArrayRef<SparseTensor> rows) {
  SparseStore &target = storeOf(op);
  std::vector<std::int64_t> handles(rows.size());
  // TensorFlow numbers the empty ones last.
  for (bool isEmpty : {false, true})
    for (auto [row, handle] : llvm::zip_equal(rows, handles))
      if (row.places.empty() == isEmpty) {
        handle = target.nextHandle++;
        target.held.emplace(
            handle, SparseTensor(row.places, snapshotOf(op.machine, row.values), row.shape));
      }
  return Tensor::ofInts(DType::I64, handles);
}

void take(OpKernelContext &op) {
  requireRank(op.input(0), 1, "the handles");
  std::vector<SparseTensor> rows;
  for (std::int64_t handle : op.input(0).ints()) {
    auto entry = storeOf(op).held.extract(handle);
    require(!entry.empty(), "there is no sparse tensor with the handle {0}", handle);
    rows.push_back(std::move(entry.mapped()));
  }
  setStacked(op, rows, op.input(0).shape());
}

} // namespace

void addSerializationOps(OpLibrary &ops) {
  ops.add("SerializeTensor",
          [](OpKernelContext &op) { op.setOutput(Tensor::ofString(serialize(op.input(0)))); });
  ops.add("ParseTensor", [](OpKernelContext &op) {
    Tensor value = parse(op, scalarInput(op, 0).onlyString());
    requireDType(value, op.outputType(), "the parsed tensor");
    op.setOutput(value);
  });
  ops.add("SerializeSparse",
          [](OpKernelContext &op) { setSerialized(op, SparseTensor::ofInputs(op, 0), {}); });
  ops.add("SerializeManySparse", [](OpKernelContext &op) {
    std::vector<SparseTensor> rows = rowsOf(op);
    setSerialized(op, rows, {std::ssize(rows)});
  });
  ops.add("DeserializeSparse DeserializeManySparse", deserialize);
  ops.add("AddSparseToTensorsMap", [](OpKernelContext &op) {
    op.setOutput(store(op, SparseTensor::ofInputs(op, 0)).reshaped({}));
  });
  ops.add("AddManySparseToTensorsMap",
          [](OpKernelContext &op) { op.setOutput(store(op, rowsOf(op))); });
  ops.add("TakeManySparseFromTensorsMap", take);
}

} // namespace tftidy::backend
