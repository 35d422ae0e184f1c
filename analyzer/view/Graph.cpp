#include "analyzer/view/Graph.h"

namespace tftidy {

llvm::StringRef Node::stringAttribute(llvm::StringRef key) const {
  auto text = attribute<mlir::StringAttr>(key);
  return text ? text.getValue() : "";
}

std::optional<bool> Node::boolAttribute(llvm::StringRef key) const {
  auto flag = attribute<mlir::BoolAttr>(key);
  return flag ? std::optional(flag.getValue()) : std::nullopt;
}

std::optional<std::int64_t> Node::intAttribute(llvm::StringRef key) const {
  auto number = attribute<mlir::IntegerAttr>(key);
  return number ? number.getValue().trySExtValue() : std::nullopt;
}

mlir::Type Node::typeAttribute(llvm::StringRef key) const {
  mlir::Attribute value = attribute(key);
  mlir::Type type = value ? tf_type::asTypeAttr(value) : nullptr;
  return type && tf_type::dataTypeOf(type) ? tf_type::dropSubtypes(type) : nullptr;
}

bool forwardsInput(const Node &node, unsigned index) {
  switch (node.role()) {
  case Role::Identity:
    return index < node.outputs.size();
  case Role::Merge:
    return true;
  case Role::Switch:
  case Role::Enter:
  case Role::Exit:
  case Role::NextIteration:
    return index == 0;
  default:
    return false;
  }
}

void forEachForwardedInput(const Value &output, llvm::function_ref<void(const Value &)> visit) {
  const Node &node = *output.node;
  if (node.role() == Role::Merge) {
    if (output.port == 0)
      for (const Input &input : node.inputs)
        visit(*input.value);
    return;
  }
  unsigned index = node.role() == Role::Identity ? output.port : 0;
  if (index < node.inputs.size() && forwardsInput(node, index))
    visit(*node.inputs[index].value);
}

} // namespace tftidy
