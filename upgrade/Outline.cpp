#include "upgrade/Outline.h"

#include "analyzer/DisplayNames.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

namespace tftidy::upgrade {
namespace {

unsigned lengthOf(const ArgDef &argument, const Op &op) {
  if (!argument.isList())
    return 1;
  llvm::StringRef key =
      argument.countAttribute ? argument.countAttribute : argument.typeListAttribute;
  if (const tensorflow::AttrValue *given = op.find(key))
    return argument.countAttribute ? given->i() : given->list().type_size();
  mlir::Attribute fallback = op.schema->findAttribute(key)->defaultValue;
  if (auto count = mlir::dyn_cast_if_present<mlir::IntegerAttr>(fallback))
    return count.getInt();
  auto types = mlir::dyn_cast_if_present<mlir::ArrayAttr>(fallback);
  return types ? types.size() : 0;
}

class FunctionWriter {
public:
  FunctionWriter(const Region &region, tensorflow::FunctionDef &function)
      : region(region), function(function), inside(llvm::from_range, region.ops) {
    for (const Op *op : region.ops)
      names.insert(op->name());
  }

  void addArgument(const TensorType &type) {
    describe(*function.mutable_signature()->add_input_arg(), "arg", type);
    if (!type.shape)
      return;
    auto &entry = *function.add_arg_attr();
    entry.set_key(function.signature().input_arg_size() - 1);
    auto &shapes = *entry.mutable_value()->add_attr();
    shapes.set_key("_output_shapes");
    encodeShape(type.shape, *shapes.mutable_value()->mutable_list()->add_shape());
  }

  void addOp(const Op &op) {
    Op copy = op;
    filterColocation(copy, [&](llvm::StringRef target) { return names.contains(target); });
    tensorflow::NodeDef &def = *function.add_node_def() = std::move(copy.def);
    for (Output input : op.inputs)
      def.add_input(spell(input));
    for (Op *control : op.controls)
      if (inside.contains(control))
        def.add_input("^" + control->name());
    if (!op.hasEffect)
      return;
    auto &entry = *function.add_control_ret();
    entry.set_key(op.name());
    entry.set_value(op.name());
    function.mutable_signature()->add_control_output(op.name());
  }

  void addResult(Output result) {
    auto &declared = *function.mutable_signature()->add_output_arg();
    describe(declared, "result", result.type());
    auto &entry = *function.add_ret();
    entry.set_key(declared.name());
    entry.set_value(spell(result));
  }

private:
  void describe(tensorflow::OpDef::ArgDef &argument, llvm::StringRef stem, const TensorType &type) {
    std::string name;
    while (name.empty() || names.contains(name))
      name = (stem + llvm::Twine(nextNumber++)).str();
    argument.set_name(name);
    argument.set_type(type.dtype);
    // A gradient needs to know what a variable holds.
    if (type.dtype == tensorflow::DT_RESOURCE && type.heldDtype != tensorflow::DT_INVALID) {
      auto &held = *argument.add_handle_data();
      held.set_dtype(type.heldDtype);
      encodeShape(type.heldShape, *held.mutable_shape());
    }
  }

  std::string spell(Output tensor) const {
    if (auto found = region.arguments.find(tensor); found != region.arguments.end())
      return function.signature().input_arg(static_cast<int>(found->second)).name();
    unsigned index = tensor.port;
    for (const ArgDef &output : tensor.op->schema->outputs) {
      if (unsigned length = lengthOf(output, *tensor.op); index >= length)
        index -= length;
      else
        return formatMessage("{0}:{1}:{2}", tensor.op->name(), output.name.strref(), index);
    }
    llvm_unreachable("an op in a region has a signature, which gives its outputs");
  }

  const Region &region;
  tensorflow::FunctionDef &function;
  llvm::DenseSet<const Op *> inside;
  llvm::StringSet<> names;
  unsigned nextNumber = 0;
};

} // namespace

bool Region::isStateful() const {
  return llvm::any_of(ops, [](const Op *op) { return op->schema->isStateful; });
}

bool Region::hasEffect() const { return llvm::any_of(ops, std::mem_fn(&Op::hasEffect)); }

std::vector<Op *> opsNeededBy(llvm::ArrayRef<Op *> roots, llvm::function_ref<bool(Op &)> isInside) {
  llvm::SetVector<Op *, std::vector<Op *>> needed;
  auto add = [&](Op &op) {
    if (isInside(op))
      needed.insert(&op);
  };
  for (Op *root : roots)
    add(*root);
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
  for (std::size_t next = 0; next < needed.size(); ++next)
    needed[next]->forEachPredecessor(add);
  std::vector<Op *> ordered = needed.takeVector();
  std::ranges::sort(ordered, {}, &Op::id);
  return ordered;
}

std::string obstacleOf(const Op &op) {
  std::string name = quote(op.name());
  if (op.isNamed)
    return name + " is inside it, and is needed outside";
  if (!op.schema->hasSignature())
    return name + " is an op whose outputs are not known; give its --op-library";
  if (llvm::any_of(op.schema->inputs, std::mem_fn(&ArgDef::isRef)) ||
      llvm::any_of(op.outputs, std::mem_fn(&TensorType::isRef)))
    return name + " uses a ref; migrate that first";
  if (op.role() == Role::ControlTrigger)
    return "it is a gradient's, which " + name + " keeps in step with its stacks";
  if (op.schema->semantics.isDataflowControl())
    return name + " is part of a cond or loop inside it that could not be converted";
  if (op.role() == Role::Placeholder || op.is(ops::PlaceholderWithDefault))
    return name + " could no longer be fed";
  for (Output input : op.inputs)
    if (input.type().dtype == tensorflow::DT_INVALID)
      return "the dtype of " + quote(input.name()) + " is not known";
  return "";
}

void outline(Draft &draft, const Region &region, llvm::ArrayRef<TensorType> argumentTypes,
             Op &caller, llvm::StringRef key) {
  std::string name = draft.freeFunctionName(caller.name() + "_" + key.str());
  caller.set(key).mutable_func()->set_name(name);
  tensorflow::FunctionDef &function = *draft.rest.mutable_library()->add_function();
  function.mutable_signature()->set_name(name);
  function.mutable_signature()->set_is_stateful(region.isStateful());
  FunctionWriter writer(region, function);
  for (const TensorType &type : argumentTypes)
    writer.addArgument(type);
  for (const Op *op : region.ops)
    writer.addOp(*op);
  for (Output result : region.results)
    writer.addResult(result);
  caller.hasEffect |= region.hasEffect();
  for (const Op *op : region.ops)
    caller.steps |= op->steps;
}

void setTypes(Op &op, llvm::StringRef key, llvm::ArrayRef<TensorType> types) {
  auto &list = *op.set(key).mutable_list();
  for (const TensorType &type : types)
    list.add_type(type.dtype);
}

void finishCaller(Op &caller, llvm::ArrayRef<Op *> controls) {
  auto &shapes = *caller.set("output_shapes").mutable_list();
  for (TensorType &type : caller.outputs) {
    type.isRef = false;
    encodeShape(type.shape, *shapes.add_shape());
  }
  // A session then runs it as it ran the original, with its ops in parallel.
  caller.set("_lower_using_switch_merge").set_b(true);
  llvm::SmallSetVector<Op *, 4> distinct(llvm::from_range, controls);
  caller.controls.assign(distinct.begin(), distinct.end());
}

} // namespace tftidy::upgrade
