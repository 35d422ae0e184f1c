#include "analyzer/view/Ports.h"

namespace tftidy {
namespace {

void bindByAttributes(const OpDef &op, llvm::ArrayRef<ArgDef> arguments, const Node &node,
                      llvm::MutableArrayRef<Input> inputs) {
  if (op.countPorts(arguments, node.attributes) != inputs.size())
    return;
  llvm::SmallVector<Port, 16> ports;
  op.appendPorts(arguments, node.attributes, ports);
  for (auto [input, port] : llvm::zip_equal(inputs, ports))
    input.wanted = port;
}

/// Type attributes may be absent or stale, so the first input of each type decides.
void bindByInputs(const OpDef &op, llvm::MutableArrayRef<Input> inputs) {
  std::size_t lists = llvm::count_if(op.inputs, [](const ArgDef &a) { return a.isList(); });
  std::size_t singles = op.inputs.size() - lists;
  if (lists > 1 || inputs.size() < singles || (lists == 0 && inputs.size() != singles))
    return;

  std::size_t listLength = inputs.size() - singles;
  llvm::SmallDenseMap<mlir::StringAttr, mlir::Type> bound;
  for (const ArgDef &argument : op.inputs) {
    std::size_t count = argument.isList() ? listLength : 1;
    for (Input &input : inputs.take_front(count)) {
      mlir::Type dtype = argument.dtype;
      if (!dtype && input.value->dtype) {
        dtype = tf_type::dropRef(input.value->dtype);
        if (argument.typeAttribute)
          dtype = bound.try_emplace(argument.typeAttribute, dtype).first->second;
      }
      input.wanted = {&argument, dtype && argument.isRef ? tf_type::RefType::get(dtype) : dtype};
    }
    inputs = inputs.drop_front(count);
  }
}

} // namespace

void bindPorts(const Node &node, const SourceFormat &traits, llvm::MutableArrayRef<Input> inputs) {
  if (!node.op->hasSignature())
    return;
  if (traits.attributesAreComplete)
    bindByAttributes(*node.op, node.op->inputs, node, inputs);
  else if (!node.op->isForTests)
    bindByInputs(*node.op, inputs);
}

void bindResults(const OpDef &function, const Node &node, llvm::MutableArrayRef<Input> inputs) {
  if (function.origin == OpDef::Origin::Function)
    bindByAttributes(function, function.outputs, node, inputs);
}

std::optional<std::uint64_t> wantedInputCount(const Node &node, const SourceFormat &traits) {
  const OpDef &op = *node.op;
  if (!traits.attributesAreComplete &&
      (op.isForTests || llvm::any_of(op.inputs, std::mem_fn(&ArgDef::isList))))
    return std::nullopt;
  return op.countPorts(op.inputs, node.attributes);
}

} // namespace tftidy
