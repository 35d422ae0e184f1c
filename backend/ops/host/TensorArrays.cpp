// TensorArrays and stacks: what the loops of TensorFlow 1 keep from each trip.

#include "backend/ops/Families.h"
#include "backend/ops/host/ElementShape.h"
#include "backend/ops/host/Elements.h"
#include "backend/ops/host/Variants.h"

#include "llvm/ADT/Sequence.h"

#include <map>

namespace tftidy::backend {
namespace {

class TensorArray : public Object {
public:
  explicit TensorArray(const OpKernelContext &op)
      : dtype(op.typeAttribute("dtype")), elementShape(op.shapeAttribute("element_shape")),
        canGrow(op.flag("dynamic_size")), clearsAfterRead(op.flag("clear_after_read")),
        hasIdenticalShapes(op.flag("identical_element_shapes")) {
    require(op.intInput(0) >= 0, "the size cannot be {0}", op.intInput(0));
    resize(op.machine, op.intInput(0));
    markedSize = size();
  }

  std::int64_t size() const { return std::ssize(slots); }

  /// How many elements are packed or joined. An array of gradients leaves out those that were
  /// added by growing.
  std::int64_t joinedSize() const { return isGradient ? markedSize : size(); }

  void write(const OpKernelContext &op, std::int64_t index, const Tensor &value) {
    if (canGrow && index >= size())
      resize(op.machine, static_cast<std::uint64_t>(index) + 1);
    Slot &slot = at(index);
    requireDType(value, dtype, "the element");
    elementShape.admit(value);
    if (hasIdenticalShapes)
      elementShape = value.shape();
    require(!slot.wasRead, "element {0} is written after it was read", index);
    require(isGradient || !slot.shape, "element {0} is written twice", index);
    slot.shape.admit(value);
    hasSums |= static_cast<bool>(slot.value);
    slot.value = slot.value ? addTensors(op, slot.value, value) : value;
    slot.shape = value.shape();
  }

  Tensor read(DeviceContext &machine, std::int64_t index) {
    Slot &slot = at(index);
    require(!slot.wasRead || !clearsAfterRead,
            "element {0} is read twice, which needs `clear_after_read` to be false", index);
    if (!slot.value) {
      const ElementShape &shape = slot.shape ? slot.shape : elementShape;
      slot.value = machine.filled(dtype, shape.complete("to read one that was never written"), 0);
    }
    slot.wasRead = true;
    return clearsAfterRead ? std::exchange(slot.value, {}) : slot.value;
  }

  /// The array in which one computation of gradients adds up those of the elements.
  std::shared_ptr<TensorArray> gradient(llvm::StringRef source, const ElementShape &leadingAxes) {
    require(!hasSums, "the array holds sums of several writes, which have no gradient");
    canGrow = false;
    std::shared_ptr<TensorArray> &found = gradients[source.str()];
    if (found)
      return found;
    auto widen = [&](const ElementShape &shape) {
      return shape && leadingAxes ? ElementShape(*leadingAxes + *shape) : ElementShape();
    };
    found = std::make_shared<TensorArray>(dtype, widen(elementShape), hasIdenticalShapes);
    found->markedSize = markedSize;
    for (const Slot &slot : slots)
      found->slots.push_back({.shape = widen(slot.shape)});
    return found;
  }

  /// An array of gradients with no elements.
  TensorArray(DType dtype, ElementShape elementShape, bool hasIdenticalShapes)
      : dtype(dtype), elementShape(std::move(elementShape)), hasIdenticalShapes(hasIdenticalShapes),
        isGradient(true) {}

  void close() {
    isClosed = true;
    slots.clear();
  }

  std::vector<Tensor> contents() const override {
    std::vector<Tensor> tensors;
    for (auto [index, slot] : llvm::enumerate(slots))
      if (slot.value)
        tensors.insert(tensors.end(), {Tensor::ofInt(DType::I64, index), slot.value});
    return tensors;
  }

  const DType dtype;
  ElementShape elementShape;
  std::int64_t markedSize = 0;
  bool canGrow = false;
  bool isClosed = false;

private:
  struct Slot {
    Tensor value;
    /// Set by a write; in an array of gradients, also by a write to the forward element.
    ElementShape shape;
    bool wasRead = false;
  };

  Slot &at(std::int64_t index) {
    requireIndex(index, size());
    return slots[index];
  }

  void resize(const DeviceContext &machine, std::uint64_t newSize) {
    requireRoom(machine, newSize, sizeof(Slot));
    slots.resize(newSize);
  }

  bool clearsAfterRead = true;
  bool hasIdenticalShapes;
  bool isGradient = false;
  bool hasSums = false;
  std::vector<Slot> slots;
  std::map<std::string, std::shared_ptr<TensorArray>> gradients;
};

TensorArray &arrayOf(const OpKernelContext &op) {
  auto &array = op.object<TensorArray>(0, "a TensorArray");
  require(!array.isClosed, "the TensorArray is closed");
  return array;
}

std::vector<std::int64_t> allIndices(std::int64_t size) {
  auto indices = llvm::seq(size);
  return {indices.begin(), indices.end()};
}

std::vector<std::int64_t> indicesOf(const OpKernelContext &op) {
  requireRank(op.input(1), 1, "the indices");
  return op.input(1).ints();
}

std::vector<Tensor> readAll(const OpKernelContext &op, llvm::ArrayRef<std::int64_t> indices) {
  TensorArray &array = arrayOf(op);
  require(array.dtype == op.outputType(), "the TensorArray holds {0}, and is read as {1}",
          array.dtype, op.outputType());
  std::vector<Tensor> values;
  for (std::int64_t index : indices)
    values.push_back(array.read(op.machine, index));
  return values;
}

void gather(OpKernelContext &op, llvm::ArrayRef<std::int64_t> indices) {
  TensorArray &array = arrayOf(op);
  array.elementShape = array.elementShape.merged(op.shapeAttribute("element_shape"));
  std::vector<Tensor> values = readAll(op, indices);
  const Shape &shape =
      values.empty() ? array.elementShape.complete("to gather none") : values.front().shape();
  op.setOutput(stack(op.machine, array.dtype, shape, values));
}

void concat(OpKernelContext &op) {
  std::vector<Tensor> values = readAll(op, allIndices(arrayOf(op).joinedSize()));
  std::vector<std::int64_t> lengths;
  lengths.reserve(values.size());
  for (const Tensor &value : values)
    lengths.push_back(value.size(0));
  ElementShape rowShape = op.shapeAttribute("element_shape_except0");
  if (!values.empty())
    rowShape = rowShape.merged(values.front().shape().from(1));
  op.setOutput(concatenate(op.machine, op.outputType(), rowShape.complete("to join none"), values));
  op.setOutput(1, Tensor::ofInts(DType::I64, lengths));
}

/// The flow has no value: it only orders the ops on an array.
void passFlow(OpKernelContext &op) { op.setOutput(op.input(op.inputCount() - 1)); }

void scatter(OpKernelContext &op, llvm::ArrayRef<std::int64_t> indices, const Tensor &value) {
  require(std::ssize(indices) == value.size(0), "there are {0} indices for the rows of {1}",
          indices.size(), value);
  Tensor rows = snapshotOf(op.machine, value);
  for (auto [row, index] : llvm::enumerate(indices))
    arrayOf(op).write(op, index, rows.row(row));
  passFlow(op);
}

void requireToFill(const OpKernelContext &op, std::int64_t count) {
  const TensorArray &array = arrayOf(op);
  require(count == array.size() || (count > array.size() && array.canGrow),
          "there are {0} values for a TensorArray of size {1}", count, array.size());
  requireRoom(op.machine, count, sizeof(Tensor));
}

void setHandleAndFlow(OpKernelContext &op, std::shared_ptr<TensorArray> array) {
  op.setHandle(std::move(array));
  if (op.outputCount() > 1)
    op.setOutput(1, Tensor::ofNumber(DType::F32, 0));
}

struct Stack : Object {
  explicit Stack(const OpKernelContext &op)
      : dtype(op.typeAttribute("elem_type")), capacity(op.inputCount() > 0 ? op.intInput(0) : -1) {}
  std::vector<Tensor> contents() const override { return values; }

  DType dtype;
  std::int64_t capacity; ///< Negative if there is no limit.
  bool isClosed = false;
  std::vector<Tensor> values;
};

Stack &stackOf(const OpKernelContext &op) {
  auto &found = op.object<Stack>(0, "a stack");
  require(!found.isClosed, "the stack is closed");
  return found;
}

} // namespace

void addTensorArrayOps(OpLibrary &ops) {
  auto add = [&](llvm::StringRef stem, const OpFunction &run) {
    ops.add(llvm::formatv("TensorArray{0} TensorArray{0}V2 TensorArray{0}V3", stem).str(), run);
  };
  add("", [](OpKernelContext &op) { setHandleAndFlow(op, std::make_shared<TensorArray>(op)); });
  add("Grad", [](OpKernelContext &op) {
    setHandleAndFlow(op, arrayOf(op).gradient(op.stringAttribute("source"), Shape()));
  });
  ops.add("TensorArrayGradWithShape", [](OpKernelContext &op) {
    setHandleAndFlow(
        op, arrayOf(op).gradient(op.stringAttribute("source"), ElementShape::decode(op.input(2))));
  });
  add("Write", [](OpKernelContext &op) {
    arrayOf(op).write(op, op.intInput(1), op.input(2));
    passFlow(op);
  });
  add("Read", [](OpKernelContext &op) { op.setOutput(readAll(op, op.intInput(1)).front()); });
  add("Gather", [](OpKernelContext &op) { gather(op, indicesOf(op)); });
  ops.add("TensorArrayPack",
          [](OpKernelContext &op) { gather(op, allIndices(arrayOf(op).joinedSize())); });
  add("Scatter", [](OpKernelContext &op) { scatter(op, indicesOf(op), op.input(2)); });
  ops.add("TensorArrayUnpack", [](OpKernelContext &op) {
    requireToFill(op, op.input(1).size(0));
    arrayOf(op).markedSize = op.input(1).size(0);
    scatter(op, allIndices(op.input(1).size(0)), op.input(1));
  });
  add("Concat", concat);
  add("Split", [](OpKernelContext &op) {
    std::vector<Tensor> parts = splitRows(snapshotOf(op.machine, op.input(1)), op.input(2));
    requireToFill(op, std::ssize(parts));
    for (auto [index, part] : llvm::enumerate(parts))
      arrayOf(op).write(op, index, part);
    passFlow(op);
  });
  add("Size",
      [](OpKernelContext &op) { op.setOutput(Tensor::ofInt(DType::I32, arrayOf(op).size())); });
  add("Close", [](OpKernelContext &op) { arrayOf(op).close(); });

  ops.add("Stack StackV2", [](OpKernelContext &op) { op.setHandle(std::make_shared<Stack>(op)); });
  ops.add("StackPush StackPushV2", [](OpKernelContext &op) {
    Stack &target = stackOf(op);
    requireDType(op.input(1), target.dtype, "the element");
    require(std::ssize(target.values) != target.capacity, "the stack is full, with {0} elements",
            target.capacity);
    op.setOutput(target.values.emplace_back(op.input(1)));
  });
  ops.add("StackPop StackPopV2", [](OpKernelContext &op) {
    std::vector<Tensor> &values = stackOf(op).values;
    require(!values.empty(), "the stack is empty");
    requireDType(values.back(), op.outputType(), "the element");
    op.setOutput(std::move(values.back()));
    values.pop_back();
  });
  ops.add("StackClose StackCloseV2", [](OpKernelContext &op) { stackOf(op).isClosed = true; });
}

} // namespace tftidy::backend
