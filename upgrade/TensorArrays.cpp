// A tensor array is a handle, and a "flow" that each op passes on to order the next. The list takes
// the place of the flow, and the handle goes.
#include "analyzer/DisplayNames.h"
#include "upgrade/ControlFlow.h"

#include "llvm/ADT/SetVector.h"

namespace tftidy::upgrade {
namespace {

using tensorflow::DT_INT32;

bool passesOn(const Op &op) {
  return (op.role() == Role::Identity && op.inputs.size() == 1) ||
         (op.schema->semantics.isDataflowControl() && op.role() != Role::LoopCond &&
          op.role() != Role::ControlTrigger);
}

bool writes(const Op &op) {
  return op.is(ops::TensorArrayWriteV3, ops::TensorArrayScatterV3, ops::TensorArraySplitV3);
}

bool hasListForm(const Op &op) {
  return writes(op) || op.is(ops::TensorArrayReadV3, ops::TensorArrayGatherV3,
                             ops::TensorArraySizeV3, ops::TensorArrayConcatV3);
}

std::optional<std::int64_t> integerOf(Output tensor) {
  const tensorflow::AttrValue *value =
      tensor.op->is(ops::Const) ? tensor.op->find("value") : nullptr;
  if (!value || !value->tensor().tensor_content().empty() || value->tensor().int_val_size() > 1)
    return std::nullopt;
  return value->tensor().int_val().empty() ? 0 : value->tensor().int_val(0);
}

/// The N of indices that are 0 to N - 1, or null.
Op *limitOf(Output indices) {
  const Op &range = *indices.op;
  return range.is(ops::Range) && range.inputs.size() == 3 && integerOf(range.inputs[0]) == 0 &&
                 integerOf(range.inputs[2]) == 1
             ? range.inputs[1].op
             : nullptr;
}

class ArrayConverter {
public:
  ArrayConverter(Draft &draft, const Users &users, Op &array)
      : draft(draft), users(users), array(array) {}

  /// Why it cannot be converted, or "".
  std::string analyse() {
    if (array.outputs.size() != 2 || array.inputs.size() != 1 || !array.find("dtype"))
      return "it is malformed";
    follow(array.output(0), handles);
    follow(array.output(1), flows);
    for (const Op *op : llvm::concat<Op *const>(handles, flows))
      if (op->isNamed)
        return quote(op->name()) + " is needed outside";
    for (const Op *op : handles)
      if (op->role() == Role::Merge && !takesOnly(*op, handles, 0))
        return quote(op->name()) + " joins its handle with something else";
    for (const Op *op : flows)
      if (op->role() == Role::Merge && !takesOnly(*op, flows, 1))
        return quote(op->name()) + " joins its flow with something else";

    for (Op *op : accesses) {
      if (!hasListForm(*op) || !isIn(op->inputs.front(), handles, 0) ||
          !isIn(op->inputs.back(), flows, 1))
        return formatMessage("{0} is {1}, which has no form for this list", quote(op->name()),
                             withArticle(op->schema->name));
      for (const Op *user : writes(*op) ? users.of(*op) : llvm::ArrayRef<Op *>())
        if (llvm::is_contained(user->controls, op))
          return quote(user->name()) + " sees a write through a control edge, and not its flow";
    }
    return "";
  }

  void convert() {
    dtype = array.find("dtype")->type();
    if (const tensorflow::AttrValue *stated = array.find("element_shape"))
      elementShape = toPartialShape(stated->shape());
    if (PartialShapeRef inferred = array.outputs[0].heldShape;
        areCompatible(elementShape, inferred))
      elementShape = mergeShapes(elementShape, inferred);
    const tensorflow::AttrValue *grows = array.find("dynamic_size");
    isDynamic = grows && grows->b();
    TensorType list{tensorflow::DT_VARIANT, Dimensions(), false, dtype, elementShape};

    // Whether a gather takes all is told from the ops as they were.
    for (Op *op : accesses)
      if (Op *limit = op->is(ops::TensorArrayGatherV3) ? limitOf(op->inputs[1]) : nullptr)
        if (limit->is(ops::TensorArraySizeV3) && limit->inputs.back() == op->inputs.back())
          stacks.insert(op);
    isFilledOnce =
        llvm::count_if(accesses, [](Op *op) { return !op->is(ops::TensorArrayReadV3); }) == 1;

    for (Op *op : llvm::concat<Op *const>(flows, accesses))
      for (Output &input : op->inputs)
        input.port = input.op == &array ? 0 : input.port;
    for (Op *op : flows) {
      op->outputs[0] = list;
      if (op->role() == Role::Switch)
        op->outputs[1] = list;
      op->set("T").set_type(tensorflow::DT_VARIANT);
      op->erase("_output_shapes");
    }
    for (Op *op : accesses)
      convertAccess(*op);
    draft.become(array, ops::TensorListReserve, {shapeFor(array), array.inputs.front()});
    array.outputs = {list};
    setTypes(array, /*hasShapeType=*/true);
    dropHandles();
  }

private:
  using OpSet = llvm::SetVector<Op *>;

  bool isIn(Output tensor, const OpSet &carriers, unsigned portOfArray) const {
    return tensor.op == &array ? tensor.port == portOfArray
                               : carriers.contains(tensor.op) &&
                                     (tensor.port == 0 || tensor.op->role() == Role::Switch);
  }

  bool takesOnly(const Op &op, const OpSet &carriers, unsigned portOfArray) const {
    return llvm::all_of(op.inputs, [&](Output in) { return isIn(in, carriers, portOfArray); });
  }

  /// Collects the ops whose outputs are the handle, or the flow, and those that use it.
  void follow(Output start, OpSet &carriers) {
    auto visitUsers = [&](const Op &source) {
      for (Op *user : users.of(source)) {
        if (llvm::none_of(user->inputs, [&](Output in) { return isIn(in, carriers, start.port); }))
          continue;
        if (!passesOn(*user))
          accesses.insert(user);
        if (passesOn(*user) || (writes(*user) && &carriers == &flows))
          carriers.insert(user);
      }
    };
    visitUsers(array);
    // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
    for (std::size_t next = 0; next < carriers.size(); ++next)
      visitUsers(*carriers[next]);
  }

  Output shapeFor(const Op &user) {
    return draft.addIntegers(user.name() + "/element_shape", elementShape.value_or(Dimensions{-1}),
                             elementShape.has_value(), &user);
  }

  void setTypes(Op &op, bool hasShapeType) const {
    op.set("element_dtype").set_type(dtype);
    if (hasShapeType)
      op.set("shape_type").set_type(DT_INT32);
  }

  void convertAccess(Op &op) {
    // What the handle waited for, the op still does.
    for (Op *link = op.inputs.front().op; link != &array && link->role() == Role::Identity;
         link = link->inputs.front().op)
      llvm::append_range(op.controls, link->controls);
    llvm::SmallVector<Output, 4> old(op.inputs.begin(), op.inputs.end());
    op.inputs.erase(op.inputs.begin());
    Output list = old.back();
    bool hasShapeType = false;
    if (op.is(ops::TensorArraySizeV3))
      return draft.become(op, ops::TensorListLength, list);
    if (op.is(ops::TensorArrayWriteV3)) {
      draft.become(op, ops::TensorListSetItem, {list, old[1], old[2]});
      if (isDynamic)
        op.set("resize_if_index_out_of_bounds").set_b(true);
    } else if (op.is(ops::TensorArrayReadV3)) {
      draft.become(op, ops::TensorListGetItem, {list, old[1], shapeFor(op)});
    } else if (stacks.contains(&op)) {
      draft.become(op, ops::TensorListStack, {list, shapeFor(op)});
    } else if (op.is(ops::TensorArrayGatherV3)) {
      draft.become(op, ops::TensorListGather, {list, old[1], shapeFor(op)});
    } else if (op.is(ops::TensorArrayScatterV3) && !(isFilledOnce && limitOf(old[1]))) {
      draft.become(op, ops::TensorListScatterIntoExistingList, {list, old[2], old[1]});
    } else {
      hasShapeType = true;
      convertWhole(op, old);
    }
    setTypes(op, hasShapeType);
  }

  /// The ops that make a whole list from a tensor, or a tensor from the rows of one.
  void convertWhole(Op &op, llvm::ArrayRef<Output> old) {
    if (op.is(ops::TensorArrayScatterV3))
      return draft.become(op, ops::TensorListFromTensor, {old[2], shapeFor(op)});
    if (op.is(ops::TensorArraySplitV3))
      return draft.become(op, ops::TensorListSplit, {old[1], shapeFor(op), old[2]});
    Output shape = shapeFor(op);
    Op &noLengths = *draft.addIntegers(op.name() + "/leading_dims", {}, true, &op).op;
    tensorflow::TensorProto empty = noLengths.find("value")->tensor();
    empty.set_dtype(tensorflow::DT_INT64);
    draft.becomeConstant(noLengths, std::move(empty));
    draft.become(op, ops::TensorListConcatV2, {old.back(), shape, noLengths.output()});
  }

  /// A carrier of the handle that something waits for stays, and carries the empty list.
  void dropHandles() {
    bool isAwaited = llvm::any_of(handles, [&](Op *op) {
      return llvm::any_of(users.of(*op),
                          [&](const Op *user) { return llvm::is_contained(user->controls, op); });
    });
    for (Op *op : handles) {
      op->isRemoved = !isAwaited;
      op->set("T").set_type(tensorflow::DT_VARIANT);
      op->erase("_output_shapes");
      std::fill_n(op->outputs.begin(), op->role() == Role::Switch ? 2 : 1, array.outputs[0]);
    }
  }

  Draft &draft;
  const Users &users;
  Op &array;
  OpSet handles;
  OpSet flows;
  OpSet accesses;
  llvm::DenseSet<const Op *> stacks;

  tensorflow::DataType dtype = tensorflow::DT_INVALID;
  PartialShape elementShape;
  bool isDynamic = false;
  bool isFilledOnce = false; ///< One op fills it, and the others only read elements.
};

} // namespace

void convertTensorArrays(Draft &draft, ControlFlowResult &result) {
  Users users(draft);
  for (Op *op : draft.ops()) {
    if (op->schema->semantics.makes != StateKind::TensorArray ||
        op->schema->semantics.takes != StateKind::None)
      continue;
    ArrayConverter converter(draft, users, *op);
    std::string obstacle =
        op->is(ops::TensorArrayV3) ? converter.analyse() : "it is " + withArticle(op->schema->name);
    if (obstacle.empty()) {
      converter.convert();
      ++result.tensorArrays;
    } else {
      result.leftovers.push_back({op->name(), "the tensor array stays, as " + obstacle});
    }
  }
}

} // namespace tftidy::upgrade
