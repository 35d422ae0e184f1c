#include "exporters/rewrite/NodeEncoder.h"

#include "exporters/protobuf/AttributeEncoder.h"
#include "formats/proto/graph.pb.h"
#include "formats/protobuf/Wire.h"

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

llvm::StringRef keyOf(llvm::StringRef entry) {
  llvm::StringRef key;
  WireReader reader(entry);
  while (std::optional<WireField> field = reader.next())
    if (field->isBytes(NodeDef::AttrEntry::kKeyFieldNumber))
      key = field->payload;
  return key;
}

} // namespace

llvm::SmallString<128> spellInput(mlir::Value value, OpTable &ops) {
  auto result = mlir::cast<mlir::OpResult>(value);
  llvm::StringRef name = nameOf(result.getOwner());
  if (mlir::isa<tf_type::ControlType>(value.getType()))
    return {"^", name};
  auto node = mlir::dyn_cast<tfpb::NodeOp>(result.getOwner());
  std::uint64_t port = result.getResultNumber();
  if (!node || mlir::isa<tfpb::GraphOp>(node->getParentOp()))
    return {name, port == 0 ? "" : ":" + std::to_string(port)};

  const OpDef &op = ops.lookUp(node.getOpName());
  for (const ArgDef &output : op.outputs) {
    std::uint64_t count = op.countPorts(output, node->getRawDictionaryAttrs()).value_or(1);
    if (port < count)
      return {name, ":", output.name, ":", std::to_string(port)};
    port -= count;
  }
  llvm_unreachable("a node has no more outputs than its op gives it");
}

llvm::Error NodeEncoder::add(tfpb::NodeOp node, OpTable &ops) {
  llvm::StringRef oldOp;
  llvm::SmallVector<llvm::StringRef, 16> oldInputs;
  llvm::SmallVector<Entry, 8> entries;
  llvm::SmallVector<WireField, 2> others;
  WireReader reader(node.getEncoded());
  while (std::optional<WireField> field = reader.next()) {
    if (field->isBytes(NodeDef::kOpFieldNumber))
      oldOp = field->payload;
    else if (field->isBytes(NodeDef::kInputFieldNumber))
      oldInputs.push_back(field->payload);
    else if (field->isBytes(NodeDef::kAttrFieldNumber))
      entries.push_back({keyOf(field->payload), field->payload});
    else if (!field->isBytes(NodeDef::kNameFieldNumber) &&
             !field->isBytes(NodeDef::kDeviceFieldNumber))
      others.push_back(*field);
  }

  auto addText = [&](std::uint32_t number, llvm::StringRef text) {
    if (!text.empty())
      output.copyField(number, text);
  };
  addText(NodeDef::kNameFieldNumber, node.getNodeName());
  addText(NodeDef::kOpFieldNumber, node.getOpName());
  for (auto [index, input] : llvm::enumerate(node.getInputs())) {
    llvm::SmallString<128> text = spellInput(input, ops);
    if (llvm::StringRef old = index < oldInputs.size() ? oldInputs[index] : "";
        old.consume_back(":0") && old == text)
      text += ":0";
    output.copyField(NodeDef::kInputFieldNumber, text);
  }
  addText(NodeDef::kDeviceFieldNumber, node.getDevice());
  if (llvm::Error error = addAttributes(node, entries))
    return error;
  // The full type describes the outputs of the old op.
  for (const WireField &field : others)
    if (oldOp == node.getOpName() || !field.isBytes(NodeDef::kExperimentalTypeFieldNumber))
      output.refer(field.encoded);
  return llvm::Error::success();
}

llvm::Error NodeEncoder::addAttributes(tfpb::NodeOp node, llvm::SmallVectorImpl<Entry> &entries) {
  mlir::DictionaryAttr now = node->getRawDictionaryAttrs();
  mlir::DictionaryAttr before = node.getAttributesAsRead();
  bool wasSorted = std::ranges::is_sorted(entries, std::less(), &Entry::key);

  llvm::erase_if(entries, [&](const Entry &entry) {
    return !now.contains(entry.key) && (entry.key != "_class" || node.getPlainClass().empty());
  });
  for (mlir::NamedAttribute attribute : now) {
    if (before.get(attribute.getName()) == attribute.getValue())
      continue;
    Entry entry{attribute.getName(), ""};
    if (llvm::Error error = encode(attribute).moveInto(entry.encoded))
      return error;
    auto old = llvm::find_if(llvm::reverse(entries),
                             [&](const Entry &other) { return other.key == entry.key; });
    if (old != entries.rend())
      *old = entry;
    else if (wasSorted)
      entries.insert(std::ranges::upper_bound(entries, entry.key, std::less(), &Entry::key), entry);
    else
      entries.push_back(entry);
  }

  for (const Entry &entry : entries)
    output.referField(NodeDef::kAttrFieldNumber, entry.encoded);
  return llvm::Error::success();
}

llvm::Expected<llvm::StringRef> NodeEncoder::encode(mlir::NamedAttribute attribute) {
  bool isDtype = mlir::isa<mlir::TypeAttr>(attribute.getValue());
  if (auto known = isDtype ? encodedDtypes.find(attribute) : encodedDtypes.end();
      known != encodedDtypes.end())
    return known->second;
  NodeDef::AttrEntry entry;
  entry.set_key(attribute.getName().str());
  if (llvm::Error error = encodeAttribute(attribute.getValue(), *entry.mutable_value()))
    return error;
  llvm::StringRef encoded = output.keep(entry.SerializeAsString());
  if (isDtype)
    encodedDtypes[attribute] = encoded;
  return encoded;
}

} // namespace tftidy
