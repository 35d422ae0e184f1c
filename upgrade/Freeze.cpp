// A variable's value takes the place of its handle, all the way to each op that reads it.
#include "analyzer/DisplayNames.h"
#include "upgrade/State.h"

#include "llvm/ADT/SetVector.h"

namespace tftidy::upgrade {
namespace {

tensorflow::TensorProto toProto(Array array) {
  tensorflow::TensorProto tensor;
  tensor.set_dtype(array.dtype);
  encodeShape(llvm::ArrayRef(array.shape), *tensor.mutable_tensor_shape());
  tensor.set_tensor_content(std::move(array.bytes));
  for (std::string &text : array.strings)
    tensor.add_string_val(std::move(text));
  return tensor;
}

/// False if the op needs a variable, and not only its value.
bool readConstant(Draft &draft, Op &op, tensorflow::DataType dtype) {
  Op old = op;
  auto keep = [&](llvm::StringRef key) {
    if (const tensorflow::AttrValue *value = old.find(key))
      op.set(key) = *value;
  };
  if (op.is(ops::ReadVariableOp)) {
    draft.becomeIdentity(op, op.inputs.front());
  } else if (op.is(ops::VariableShape)) {
    draft.become(op, ops::Shape, old.inputs);
    op.set("T").set_type(dtype);
    keep("out_type");
  } else if (op.is(ops::ResourceGatherNd, ops::ResourceGather)) {
    draft.become(op, old.is(ops::ResourceGather) ? ops::GatherV2 : ops::GatherNd, old.inputs);
    op.set("Tparams").set_type(dtype);
    keep("Tindices");
    if (op.is(ops::GatherV2)) {
      const tensorflow::AttrValue *batchDims = old.find("batch_dims");
      op.inputs.push_back(draft.addIntegers(op.name() + "/axis", batchDims ? batchDims->i() : 0,
                                            /*isVector=*/false, &op));
      op.set("Taxis").set_type(tensorflow::DT_INT32);
      keep("batch_dims");
    }
  } else if (op.is(ops::VarIsInitializedOp)) {
    op.controls.push_back(op.inputs.front().op);
    draft.becomeConstant(op, toProto({tensorflow::DT_BOOL, {}, "\1"}));
  } else {
    return false;
  }
  return true;
}

llvm::Error freeze(Draft &draft, const Users &users, Op &variable, Array value) {
  tensorflow::DataType dtype = value.dtype;
  draft.becomeConstant(variable, toProto(std::move(value)));
  llvm::SetVector<Op *> carriers;
  carriers.insert(&variable);
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
  for (std::size_t next = 0; next < carriers.size(); ++next) {
    for (Op *user : users.of(*carriers[next])) {
      if (llvm::none_of(user->inputs, [&](Output input) { return input.op == carriers[next]; }))
        continue;
      if (user->is(ops::Identity, ops::Switch, ops::Enter)) {
        carriers.insert(user);
        user->set("T").set_type(dtype);
        user->erase("_output_shapes");
        user->outputs.assign(user->outputs.size(), variable.outputs.front());
      } else if (!readConstant(draft, *user, dtype)) {
        return llvm::createStringError(
            formatMessage("variable {0} cannot be frozen, as {1} {2}", quote(variable.name()),
                          quote(user->name()),
                          user->schema->semantics.call != CallKind::None
                              ? "passes it to a function"
                              : "writes it or passes it on; if that is for training, pin the "
                                "switch with --constant"));
      }
    }
  }
  return llvm::Error::success();
}

} // namespace

llvm::Error
freezeVariables(Draft &draft, const StatePlan &plan,
                llvm::function_ref<llvm::Expected<Array>(const StatePlan::Stored &)> read) {
  Users users(draft);
  for (Op *op : draft.ops()) {
    auto stored = plan.stored.find(op->name());
    if (!isVariable(*op) && stored == plan.stored.end())
      continue;
    if (!op->is(ops::VarHandleOp) || stored == plan.stored.end())
      return llvm::createStringError(
          formatMessage("{0} cannot be frozen, as it {1}", quote(op->name()),
                        !isVariable(*op) ? "is a table whose contents are in the checkpoint"
                        : stored == plan.stored.end() ? "is not in the checkpoint"
                                                      : "is a ref that could not be migrated"));
    llvm::Expected<Array> value = read(stored->second.front());
    if (!value)
      return value.takeError();
    if (llvm::Error error = freeze(draft, users, *op, std::move(*value)))
      return error;
  }
  return llvm::Error::success();
}

} // namespace tftidy::upgrade
