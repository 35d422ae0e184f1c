#include "upgrade/DeadBranches.h"

#include "analyzer/DisplayNames.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy::upgrade {
namespace {

bool parseInto(llvm::StringRef text, tensorflow::TensorProto &tensor) {
  double real = 0;
  std::int64_t wide = 0;
  std::int32_t narrow = 0;
  switch (tensor.dtype()) {
  case tensorflow::DT_BOOL:
    tensor.add_bool_val(text.equals_insensitive("true") || text == "1");
    return tensor.bool_val(0) || text.equals_insensitive("false") || text == "0";
  case tensorflow::DT_STRING:
    tensor.add_string_val(text.str());
    return true;
  case tensorflow::DT_FLOAT:
  case tensorflow::DT_DOUBLE:
    if (text.getAsDouble(real))
      return false;
    tensor.dtype() == tensorflow::DT_FLOAT ? tensor.add_float_val(static_cast<float>(real))
                                           : tensor.add_double_val(real);
    return true;
  case tensorflow::DT_INT32:
    if (text.getAsInteger(10, narrow))
      return false;
    tensor.add_int_val(narrow);
    return true;
  case tensorflow::DT_INT64:
    if (text.getAsInteger(10, wide))
      return false;
    tensor.add_int64_val(wide);
    return true;
  default:
    return false;
  }
}

/// Whether a constant of one element is other than zero.
std::optional<bool> truthOfConstant(const Op &op) {
  const tensorflow::AttrValue *value = op.find("value");
  if (!value || numElements(toPartialShape(value->tensor().tensor_shape())) != 1)
    return std::nullopt;
  const tensorflow::TensorProto &tensor = value->tensor();
  if (tensor.dtype() != tensorflow::DT_BOOL && tensor.dtype() != tensorflow::DT_INT32)
    return std::nullopt;
  return tensor.tensor_content().find_first_not_of('\0') != std::string::npos ||
         (!tensor.bool_val().empty() && tensor.bool_val(0)) ||
         (!tensor.int_val().empty() && tensor.int_val(0) != 0);
}

std::optional<bool> truthOf(Output tensor) {
  constexpr int longestWay = 64;
  bool isNegated = false;
  for (int step = 0; step < longestWay && !tensor.op->isNamed; ++step) {
    const Op &op = *tensor.op;
    if (op.is(ops::Const)) {
      std::optional<bool> truth = truthOfConstant(op);
      return truth ? std::optional(*truth != isNegated) : std::nullopt;
    }
    bool keepsTruth = op.is(ops::Identity, ops::Squeeze, ops::Switch, ops::LogicalNot) ||
                      (op.is(ops::Cast) && tensor.type().dtype == tensorflow::DT_BOOL) ||
                      (op.is(ops::Enter) && op.find("is_constant") && op.find("is_constant")->b());
    if (!keepsTruth || op.inputs.empty())
      break;
    isNegated ^= op.is(ops::LogicalNot);
    tensor = op.inputs.front();
  }
  return std::nullopt;
}

/// An `If` becomes a call of the branch that it takes.
void callBranch(Draft &draft, Op &op, bool outcome) {
  Op old = op;
  draft.become(op, old.schema->isStateful ? ops::StatefulPartitionedCall : ops::PartitionedCall,
               llvm::ArrayRef(old.inputs).drop_front());
  op.hasEffect = old.hasEffect;
  op.set("f") = *old.find(outcome ? "then_branch" : "else_branch");
  for (llvm::StringRef key : {"Tin", "Tout"})
    op.set(key) = *old.find(key);
}

class BranchDropper {
public:
  explicit BranchDropper(Draft &draft) : draft(draft), users(draft) {}

  std::size_t run() {
    std::size_t count = 0;
    for (Op *op : draft.ops()) {
      bool isIf = op->is(ops::If, ops::StatelessIf) && !op->inputs.empty() && op->find("Tin") &&
                  op->find("Tout") && op->find("then_branch") && op->find("else_branch");
      bool isSwitch =
          op->role() == Role::Switch && op->inputs.size() == 2 && op->outputs.size() == 2;
      std::optional<bool> outcome =
          isIf || isSwitch ? truthOf(op->inputs[isIf ? 0 : 1]) : std::nullopt;
      if (!outcome)
        continue;
      ++count;
      if (isIf)
        callBranch(draft, *op, *outcome);
      else
        outcomes[op] = *outcome;
    }
    propagate();
    for (Op *op : draft.ops())
      mend(*op);
    for (Op *op : draft.ops())
      for (Output &input : op->inputs)
        input.port = outcomes.contains(input.op) ? 0 : input.port;
    for (Op *op : draft.ops())
      if (outcomes.contains(op))
        passOn(*op, op->inputs.front());
    return count;
  }

private:
  bool isDead(Output tensor) const {
    auto outcome = outcomes.find(tensor.op);
    return tensor.op->isRemoved || (outcome != outcomes.end() && tensor.port != outcome->second);
  }

  bool isDead(const Op &op) const {
    if (op.role() == Role::Merge)
      return llvm::all_of(op.inputs, [&](Output input) {
        return isDead(input) || input.op->role() == Role::NextIteration;
      });
    return op.role() != Role::ControlTrigger &&
           (llvm::any_of(op.inputs, [&](Output input) { return isDead(input); }) ||
            llvm::any_of(op.controls, std::mem_fn(&Op::isRemoved)));
  }

  void propagate() {
    auto pending = llvm::to_vector(llvm::make_first_range(outcomes));
    while (!pending.empty())
      for (Op *user : users.of(*pending.pop_back_val()))
        if (!user->isRemoved && isDead(*user)) {
          user->isRemoved = true;
          pending.push_back(user);
        }
  }

  void passOn(Op &op, Output input) {
    bool keepsRef = op.outputs.front().isRef;
    draft.becomeIdentity(op, input);
    if (!keepsRef)
      return;
    draft.become(op, ops::RefIdentity, input);
    op.outputs.front().isRef = true;
    op.set("T").set_type(input.type().dtype);
  }

  /// Takes the dead edges off an op that lives.
  void mend(Op &op) {
    llvm::erase_if(op.controls, std::mem_fn(&Op::isRemoved));
    auto isDeadInput = [&](Output input) { return isDead(input); };
    if (op.role() != Role::Merge || llvm::none_of(op.inputs, isDeadInput))
      return;
    std::int64_t taken = llvm::find_if_not(op.inputs, isDeadInput) - op.inputs.begin();
    llvm::erase_if(op.inputs, isDeadInput);
    if (op.inputs.size() > 1) {
      op.set("N").set_i(std::ssize(op.inputs));
      return;
    }
    for (Op *user : users.of(op))
      for (Output &input : user->inputs)
        if (input == op.output(1)) {
          input = draft.addIntegers(op.name() + "/value_index", taken, /*isVector=*/false);
          input.op->controls = {&op};
        }
    passOn(op, op.inputs.front());
  }

  Draft &draft;
  Users users;
  llvm::DenseMap<const Op *, unsigned> outcomes; ///< The port that each Switch takes.
};

} // namespace

llvm::Expected<tensorflow::TensorProto> pin(Draft &draft, Op &op, llvm::StringRef text) {
  if (op.outputs.size() != 1 || op.outputs.front().isRef)
    return llvm::createStringError(quote(op.name()) + " does not give just one tensor");
  const TensorType &type = op.outputs.front();
  tensorflow::TensorProto tensor;
  tensor.set_dtype(type.dtype);
  encodeShape(isFullyDefined(type.shape) ? type.shape : Dimensions(),
              *tensor.mutable_tensor_shape());
  if (type.shape && !isFullyDefined(type.shape))
    return llvm::createStringError(
        formatMessage("{0} has the shape {1}, which one value cannot fill", quote(op.name()),
                      toString(type.shape)));
  if (!parseInto(text, tensor))
    return llvm::createStringError(
        formatMessage("{0} is {1}, and cannot be pinned to {2}", quote(op.name()),
                      tf_type::userNameOfDataType(type.dtype), quote(text)));
  draft.becomeConstant(op, tensor);
  return tensor;
}

std::size_t dropDeadBranches(Draft &draft) { return BranchDropper(draft).run(); }

} // namespace tftidy::upgrade
