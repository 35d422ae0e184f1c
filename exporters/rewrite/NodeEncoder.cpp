#include "exporters/rewrite/NodeEncoder.h"

#include "exporters/protobuf/AttributeEncoder.h"
#include "formats/proto/graph.pb.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/TypeSwitch.h"

namespace tftidy {
namespace {

using tensorflow::NodeDef;

llvm::StringRef nameOf(mlir::Operation *producer) {
  return llvm::TypeSwitch<mlir::Operation *, llvm::StringRef>(producer)
      .Case([](tfpb::NodeOp node) { return node.getNodeName(); })
      .Case([](tfpb::ArgumentOp argument) { return argument.getArgumentName(); })
      .Case<tfpb::OutputOp, tfpb::MissingOp>([](auto op) { return op.getText(); });
}

void encodeInputs(tfpb::NodeOp node, OpTable &ops, NodeDef &message) {
  google::protobuf::RepeatedPtrField<std::string> before;
  before.Swap(message.mutable_input());
  for (auto [index, input] : llvm::enumerate(node.getInputs())) {
    std::string text = spellInput(input, ops);
    bool hadPort =
        std::cmp_less(index, before.size()) && before[static_cast<int>(index)] == text + ":0";
    message.add_input(hadPort ? text + ":0" : std::move(text));
  }
}

llvm::Error encodeAttributes(tfpb::NodeOp node, NodeDef &message) {
  mlir::DictionaryAttr now = node->getRawDictionaryAttrs();
  mlir::DictionaryAttr before = node.getAttributesAsRead();
  auto &entries = *message.mutable_attr();
  auto byKey = [](const NodeDef::AttrEntry *a, const NodeDef::AttrEntry *b) {
    return a->key() < b->key();
  };
  bool wasSorted = std::is_sorted(entries.pointer_begin(), entries.pointer_end(), byKey);

  for (int index = entries.size(); index-- > 0;)
    if (!now.contains(entries[index].key()))
      entries.DeleteSubrange(index, 1);
  for (mlir::NamedAttribute attribute : now) {
    if (before.get(attribute.getName()) == attribute.getValue())
      continue;
    auto old = llvm::find_if(llvm::reverse(entries), [&](const auto &entry) {
      return entry.key() == attribute.getName().strref();
    });
    NodeDef::AttrEntry &entry = old == entries.rend() ? *entries.Add() : *old;
    entry.set_key(attribute.getName().str());
    if (llvm::Error error = encodeAttribute(attribute.getValue(), *entry.mutable_value()))
      return error;
  }
  if (wasSorted)
    std::stable_sort(entries.pointer_begin(), entries.pointer_end(), byKey);
  return llvm::Error::success();
}

} // namespace

std::string spellInput(mlir::Value value, OpTable &ops) {
  auto result = mlir::cast<mlir::OpResult>(value);
  llvm::StringRef name = nameOf(result.getOwner());
  if (mlir::isa<tf_type::ControlType>(value.getType()))
    return ("^" + name).str();
  auto node = mlir::dyn_cast<tfpb::NodeOp>(result.getOwner());
  std::uint64_t port = result.getResultNumber();
  if (!node || mlir::isa<tfpb::GraphOp>(node->getParentOp()))
    return port == 0 ? name.str() : (name + ":" + llvm::Twine(port)).str();

  const OpDef &op = ops.lookUp(node.getOpName());
  for (const ArgDef &output : op.outputs) {
    std::uint64_t count = op.countPorts(output, node->getRawDictionaryAttrs()).value_or(1);
    if (port < count)
      return (name + ":" + output.name.strref() + ":" + llvm::Twine(port)).str();
    port -= count;
  }
  llvm_unreachable("a node has no more outputs than its op gives it");
}

llvm::Expected<std::string> encodeNode(tfpb::NodeOp node, OpTable &ops) {
  NodeDef message;
  if (!message.ParseFromArray(node.getEncoded().data(), static_cast<int>(node.getEncoded().size())))
    return llvm::createStringError("node '" + node.getNodeName() +
                                   "' is malformed, so it cannot be changed");
  // The full type describes the outputs of the old op.
  if (message.op() != node.getOpName())
    message.clear_experimental_type();
  message.set_name(node.getNodeName().str());
  message.set_op(node.getOpName().str());
  message.set_device(node.getDevice().str());
  encodeInputs(node, ops, message);
  if (llvm::Error error = encodeAttributes(node, message))
    return error;
  return message.SerializeAsString();
}

} // namespace tftidy
