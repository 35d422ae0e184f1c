// Lists and optionals: what the loops and conds of TensorFlow 2 keep for their gradients.

#include "backend/ops/Families.h"
#include "backend/ops/host/Elements.h"
#include "backend/ops/host/Variants.h"
#include "dialects/tf_type/DataType.h"

#include "llvm/ADT/Sequence.h"

namespace tftidy::backend {
namespace {

const TensorList &listOf(const OpKernelContext &op) { return op.object<TensorList>(0, "a list"); }

const TensorList &listIn(const std::shared_ptr<Object> &object) {
  const auto *list = dynamic_cast<const TensorList *>(object.get());
  require(list, "each variant must hold a list");
  return *list;
}

ElementShape shapeInput(const OpKernelContext &op, int index) {
  return ElementShape::decode(op.input(index));
}

/// MLIR may leave `element_dtype` out, and have it in the type of the list.
DType elementType(const OpKernelContext &op) {
  if (op.has("element_dtype"))
    return op.typeAttribute("element_dtype");
  mlir::Type type = op.outputCount() > 0 ? op.node.outputs.front().type : nullptr;
  require(type && !tf_type::subtypesOf(type).empty(), "the list's type does not say what it holds");
  return dtypeOf(tf_type::subtypesOf(type).front().getElementType());
}

/// Input 0, whose elements the op gives as `output`.
const TensorList &listToRead(const OpKernelContext &op, int output = 0) {
  const TensorList &list = listOf(op);
  require(list.dtype == op.outputType(output), "the list holds {0}, and is read as {1}", list.dtype,
          op.outputType(output));
  return list;
}

Tensor admitted(const TensorList &list, Tensor value) {
  requireDType(value, list.dtype, "the element");
  list.elementShape.admit(value);
  return value;
}

/// Completes `shape` from the elements that are set.
ElementShape inferShape(const TensorList &list, ElementShape shape) {
  if (!shape.isComplete())
    for (std::int64_t index = 0; index < list.size(); ++index)
      if (Tensor value = list.get(index))
        shape = shape.merged(value.shape());
  return shape;
}

Tensor itemOrZeros(const OpKernelContext &op, const TensorList &list, std::int64_t index,
                   int shapeIndex) {
  if (Tensor value = list.get(index))
    return value;
  ElementShape shape = inferShape(list, list.elementShape.merged(shapeInput(op, shapeIndex)));
  return op.machine.filled(list.dtype, shape.complete("to read one that was never set"), 0);
}

void gather(OpKernelContext &op, llvm::ArrayRef<std::int64_t> indices, int shapeIndex) {
  const TensorList &list = listToRead(op);
  ElementShape known = list.elementShape.merged(shapeInput(op, shapeIndex));
  std::vector<Tensor> values;
  for (std::int64_t index : indices)
    if (const Tensor &value = values.emplace_back(list.get(index)))
      known = known.merged(value.shape());
  const Shape &shape = known.complete("when none of them is set");
  Tensor zeros;
  for (Tensor &value : values) {
    if (!value && !zeros)
      zeros = op.machine.filled(list.dtype, shape, 0);
    if (!value)
      value = zeros;
  }
  op.setOutput(stack(op.machine, list.dtype, shape, values));
}

void stackAll(OpKernelContext &op) {
  std::int64_t size = listOf(op).size();
  std::int64_t expected = op.intAttribute("num_elements");
  require(expected == -1 || expected == size, "the list has {0} elements, not {1}", size, expected);
  gather(op, llvm::to_vector(llvm::seq(size)), 1);
}

void concat(OpKernelContext &op) {
  const TensorList &list = listToRead(op);
  bool isV2 = op.inputCount() > 1;
  ElementShape asked = isV2 ? shapeInput(op, 1) : ElementShape(op.shapeAttribute("element_shape"));
  ElementShape shape = list.elementShape.merged(asked);
  std::vector<std::int64_t> leading = isV2 ? op.input(2).ints() : std::vector<std::int64_t>();

  // An element that is not set has as many rows as the others, if they agree.
  ElementShape rowShape = shape.withoutFirstAxis();
  llvm::SmallVector<std::int64_t> setLengths;
  for (std::int64_t index = 0; index < list.size(); ++index) {
    if (Tensor value = list.get(index)) {
      setLengths.push_back(value.size(0));
      rowShape = rowShape.merged(value.shape().from(1));
    }
  }
  std::int64_t usualLength = shape ? shape->front() : -1;
  if (usualLength < 0 && !setLengths.empty() && llvm::all_equal(setLengths) &&
      !(asked.withoutFirstAxis().isComplete() && list.elementShape.withoutFirstAxis().isComplete()))
    usualLength = setLengths.front();

  const Shape &row = rowShape.complete("when none of them is set");
  std::vector<Tensor> values;
  std::vector<std::int64_t> lengths;
  for (std::int64_t index = 0; index < list.size(); ++index) {
    Tensor value = list.get(index);
    if (!value) {
      require(usualLength >= 0 || index < std::ssize(leading),
              "element {0} was never set, and its length is unknown", index);
      value = op.machine.filled(list.dtype,
                                Shape{usualLength >= 0 ? usualLength : leading[index]} + row, 0);
    }
    lengths.push_back(value.size(0));
    values.push_back(std::move(value));
  }
  op.setOutput(concatenate(op.machine, list.dtype, row, values));
  op.setOutput(1, Tensor::ofInts(DType::I64, lengths));
}

/// Sets the output to `list` with the rows of `value` at `indices`. It grows to hold them.
void scatter(OpKernelContext &op, TensorList list, const Tensor &value, const Tensor &indices) {
  requireShape(indices, {value.size(0)}, "the indices");
  Tensor rows = snapshotOf(op.machine, value);
  for (auto [row, index] : llvm::enumerate(indices.ints())) {
    if (index >= list.size())
      list.resize(op.machine, llvm::SaturatingAdd<std::uint64_t>(index, 1));
    list.set(index, admitted(list, rows.row(row)));
  }
  op.setOutput(toVariant(std::move(list)));
}

void scatterIntoNew(OpKernelContext &op) {
  TensorList list(op.input(0).dtype(), shapeInput(op, 2));
  if (op.inputCount() > 3 && op.intInput(3) != -1) {
    list.resize(op.machine, op.intInput(3));
    for (std::int64_t index : op.input(1).ints())
      requireIndex(index, list.size());
  }
  scatter(op, std::move(list), op.input(0), op.input(1));
}

void fromTensor(OpKernelContext &op) {
  Tensor rows = snapshotOf(op.machine, op.input(0));
  TensorList list(rows.dtype(), shapeInput(op, 1));
  list.resize(op.machine, rows.size(0));
  for (std::int64_t index = 0; index < list.size(); ++index)
    list.set(index, admitted(list, rows.row(index)));
  op.setOutput(toVariant(std::move(list)));
}

void split(OpKernelContext &op) {
  TensorList list(op.input(0).dtype(), shapeInput(op, 1));
  list.elementShape.withoutFirstAxis().merged(ElementShape(op.input(0).shape()).withoutFirstAxis());
  for (Tensor &part : splitRows(snapshotOf(op.machine, op.input(0)), op.input(2)))
    list.push(op.machine, std::move(part));
  op.setOutput(toVariant(std::move(list)));
}

TensorList pushed(const OpKernelContext &op, TensorList list, const Tensor &value) {
  require(list.capacity < 0 || list.size() < list.capacity, "the list is full, with {0} elements",
          list.size());
  list.push(op.machine, admitted(list, value));
  return list;
}

void pushBatch(OpKernelContext &op) {
  Tensor rows = snapshotOf(op.machine, op.input(1));
  requireShape(op.input(0), {rows.size(0)}, "the lists");
  Tensor lists = op.allocateOutput(0, op.input(0).shape());
  for (auto [index, result, given] : llvm::enumerate(lists.objects(), op.input(0).objects()))
    result = std::make_shared<TensorList>(pushed(op, listIn(given), rows.row(index)));
}

void concatLists(OpKernelContext &op) {
  requireShape(op.input(1), op.input(0).shape(), "the second lists");
  Tensor lists = op.allocateOutput(0, op.input(0).shape());
  for (auto [result, first, second] :
       llvm::zip_equal(lists.objects(), op.input(0).objects(), op.input(1).objects())) {
    auto joined = std::make_shared<TensorList>(listIn(first));
    const TensorList &rest = listIn(second);
    require(rest.dtype == joined->dtype && rest.elementShape.isSameAs(joined->elementShape),
            "the lists differ in the dtype or the shape of their elements");
    for (std::int64_t index = 0; index < rest.size(); ++index)
      joined->push(op.machine, rest.get(index));
    result = std::move(joined);
  }
}

void setItem(OpKernelContext &op) {
  TensorList list = listOf(op);
  std::int64_t index = op.intInput(1);
  if (op.flag("resize_if_index_out_of_bounds") && index >= list.size())
    list.resize(op.machine, llvm::SaturatingAdd<std::uint64_t>(index, 1));
  list.set(index, admitted(list, op.input(2)));
  op.setOutput(toVariant(std::move(list)));
}

void popBack(OpKernelContext &op) {
  TensorList list = listToRead(op, 1);
  require(list.size() > 0, "the list is empty");
  op.setOutput(1, itemOrZeros(op, list, list.size() - 1, 1));
  list.resize(op.machine, list.size() - 1);
  op.setOutput(toVariant(std::move(list)));
}

void getOptional(OpKernelContext &op) {
  const auto &values = op.object<Optional>(0, "an optional").values;
  require(values.has_value(), "the optional has no value");
  require(std::ssize(*values) == op.outputCount(), "the optional holds {0} tensors, not {1}",
          values->size(), op.outputCount());
  for (auto [index, value] : llvm::enumerate(*values)) {
    requireDType(value, op.outputType(index), "the optional's value");
    op.setOutput(index, value);
  }
}

} // namespace

void addTensorListOps(OpLibrary &ops) {
  ops.add("EmptyTensorList", [](OpKernelContext &op) {
    TensorList list(elementType(op), shapeInput(op, 0));
    list.capacity = op.intInput(1);
    op.setOutput(toVariant(std::move(list)));
  });
  ops.add("TensorListReserve", [](OpKernelContext &op) {
    TensorList list(elementType(op), shapeInput(op, 0));
    list.resize(op.machine, op.intInput(1));
    op.setOutput(toVariant(std::move(list)));
  });
  ops.add("TensorListResize", [](OpKernelContext &op) {
    TensorList list = listOf(op);
    list.resize(op.machine, op.intInput(1));
    op.setOutput(toVariant(std::move(list)));
  });
  ops.add("TensorListFromTensor", fromTensor);
  ops.add("TensorListSplit", split);
  ops.add("TensorListScatter TensorListScatterV2", scatterIntoNew);
  ops.add("TensorListScatterIntoExistingList",
          [](OpKernelContext &op) { scatter(op, listOf(op), op.input(1), op.input(2)); });
  ops.add("TensorListSetItem", setItem);
  ops.add("TensorListPushBack", [](OpKernelContext &op) {
    op.setOutput(toVariant(pushed(op, listOf(op), op.input(1))));
  });
  ops.add("TensorListPushBackBatch", pushBatch);
  ops.add("TensorListConcatLists", concatLists);

  ops.add("TensorListGetItem", [](OpKernelContext &op) {
    op.setOutput(itemOrZeros(op, listToRead(op), op.intInput(1), 2));
  });
  ops.add("TensorListPopBack", popBack);
  ops.add("TensorListGather", [](OpKernelContext &op) { gather(op, op.input(1).ints(), 2); });
  ops.add("TensorListStack", stackAll);
  ops.add("TensorListConcat TensorListConcatV2", concat);
  ops.add("TensorListLength",
          [](OpKernelContext &op) { op.setOutput(Tensor::ofInt(DType::I32, listOf(op).size())); });
  ops.add("TensorListElementShape", [](OpKernelContext &op) {
    op.setOutput(listOf(op).elementShape.encode(op.outputType()));
  });

  ops.add("OptionalNone", [](OpKernelContext &op) { op.setOutput(toVariant(Optional())); });
  ops.add("OptionalFromValue",
          [](OpKernelContext &op) { op.setOutput(toVariant(Optional(op.inputs()))); });
  ops.add("OptionalHasValue", [](OpKernelContext &op) {
    op.setOutput(Tensor::ofBool(op.object<Optional>(0, "an optional").values.has_value()));
  });
  ops.add("OptionalGetValue", getOptional);
}

} // namespace tftidy::backend
