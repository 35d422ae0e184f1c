#include "importers/protobuf/BodyImporter.h"

#include "formats/Limits.h"
#include "formats/ReadError.h"
#include "formats/proto/graph.pb.h"
#include "formats/protobuf/Wire.h"
#include "support/Prefetch.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy {
namespace {

using tensorflow::NodeDef;

mlir::Value controlOf(mlir::Operation *producer) { return producer->getResults().back(); }

/// Splits "name:3". A name with no number after it means output 0.
std::pair<llvm::StringRef, std::uint64_t> splitPort(llvm::StringRef text) {
  llvm::StringRef name = text;
  while (!name.empty() && llvm::isDigit(name.back()))
    name = name.drop_back();
  llvm::StringRef digits = text.drop_front(name.size());
  std::uint64_t port = 0;
  if (!name.consume_back(":") || name.empty() || digits.getAsInteger(10, port))
    return {text, 0};
  return {name, port};
}

} // namespace

BodyImporter::BodyImporter(mlir::Operation *owner, std::size_t nodeCount, OpTable &ops,
                           ImportState &state)
    : ops(ops), state(state), builder(owner->getContext()),
      isFunction(mlir::isa<tfpb::FunctionOp>(owner)),
      nodeOpName(tfpb::NodeOp::getOperationName(), owner->getContext()),
      noAttributes(builder.getDictionaryAttr({})),
      controlType(builder.getType<tf_type::ControlType>()),
      unknownType(builder.getType<tf_type::OpaqueTensorType>()) {
  builder.createBlock(&owner->getRegion(0));
  scratch.addArgument(unknownType, builder.getUnknownLoc());
  producers.reserve(nodeCount);
  names.reserve(nodeCount);
  inputCounts.reserve(nodeCount);
  inputTexts.reserve(2 * nodeCount);
}

void BodyImporter::addProducer(mlir::Operation *op, llvm::StringRef name,
                               std::uint32_t inputCount) {
  producers.push_back(op);
  names.push_back(name);
  inputCounts.push_back(inputCount);
}

void BodyImporter::addArgument(const ArgDef &argument, mlir::DictionaryAttr attributes,
                               mlir::Location location) {
  mlir::Type type = argument.dtype ? argument.dtype : unknownType;
  if (argument.dtype && argument.isRef)
    type = tf_type::RefType::get(type);
  auto op =
      tfpb::ArgumentOp::create(builder, location, type, controlType, argument.name.getValue());
  op->setDiscardableAttrs(attributes);
  addProducer(op, argument.name, 0);
  if (argument.isList())
    withUnknownOutputs.insert(op);
}

bool BodyImporter::computeResultTypes(const OpDef &op, mlir::DictionaryAttr attributes) {
  ports.clear();
  resultTypes.clear();
  std::optional<std::uint64_t> count = op.countPorts(op.outputs, attributes);
  bool isKnown = count && *count <= state.outputBudget;
  if (isKnown) {
    state.outputBudget -= *count;
    op.appendPorts(op.outputs, attributes, ports);
  }
  for (const Port &port : ports)
    resultTypes.push_back(port.dtype ? port.dtype : unknownType);
  resultTypes.push_back(controlType);
  return isKnown;
}

llvm::Error BodyImporter::addNode(llvm::StringRef encoded, mlir::Location location) {
  tfpb::NodeOp::Properties properties;
  properties.encoded = encoded;
  attributeEntries.clear();
  std::size_t firstInput = inputTexts.size();
  WireReader reader(encoded);
  while (std::optional<WireField> field = reader.next()) {
    if (field->isBytes(NodeDef::kAttrFieldNumber))
      attributeEntries.push_back(field->payload);
    else if (field->isBytes(NodeDef::kInputFieldNumber))
      inputTexts.push_back(field->payload);
    else if (field->isBytes(NodeDef::kNameFieldNumber))
      properties.nodeName = field->payload;
    else if (field->isBytes(NodeDef::kOpFieldNumber))
      properties.opName = field->payload;
    else if (field->isBytes(NodeDef::kDeviceFieldNumber))
      properties.device = field->payload;
  }
  if (reader.failed())
    return readError("a node is malformed");
  mlir::DictionaryAttr attributes =
      state.attributes.decodeNodeMap(attributeEntries, properties.plainClass);
  if (!attributes)
    return readError("an attribute of node '" + properties.nodeName +
                     "' is malformed, or nested more than " + llvm::Twine(limits::messageDepth) +
                     " levels deep");

  bool hasKnownOutputs = computeResultTypes(ops.lookUp(properties.opName), attributes);
  auto inputCount = static_cast<std::uint32_t>(inputTexts.size() - firstInput);
  operands.assign(inputCount, scratch.getArgument(0));
  // Passing the attributes here would have MLIR sort and unique them again.
  mlir::Operation *node =
      builder.insert(mlir::Operation::create(location, nodeOpName, resultTypes, operands,
                                             noAttributes, &properties, {}, /*numRegions=*/0));
  node->setDiscardableAttrs(attributes);
  prefetchFollowing(node, usualOpSize);

  addProducer(node, properties.nodeName, inputCount);
  if (!hasKnownOutputs)
    withUnknownOutputs.insert(node);
  return llvm::Error::success();
}

void BodyImporter::connectNodes() {
  index = NameIndex(std::move(names));
  auto texts = withStages<llvm::StringRef>(
      inputTexts, [](llvm::StringRef text) { prefetch(text.data()); },
      [&](llvm::StringRef text) { index.prefetch(nameIn(text)); });
  auto text = texts.begin();
  for (auto [node, inputCount] : llvm::zip_equal(producers, inputCounts)) {
    prefetchFollowing(node, usualOpSize);
    if (inputCount == 0)
      continue;
    operands.clear();
    for (std::uint32_t input = 0; input < inputCount; ++input, ++text)
      resolve(*text, operands);
    node->setOperands(operands);
  }
}

llvm::StringRef BodyImporter::nameIn(llvm::StringRef text) const {
  if (text.consume_front("^"))
    return text;
  return isFunction ? text.split(':').first : splitPort(text).first;
}

mlir::Operation *BodyImporter::find(llvm::StringRef name) const {
  std::optional<std::uint32_t> place = index.find(name);
  return place ? producers[*place] : nullptr;
}

tfpb::MissingOp BodyImporter::missing(llvm::StringRef text, mlir::Operation *producer) {
  tfpb::MissingOp &op = missingByText[text];
  if (!op)
    op = tfpb::MissingOp::create(builder, builder.getUnknownLoc(), unknownType, controlType,
                                 producer ? controlOf(producer) : nullptr, text);
  return op;
}

mlir::Value BodyImporter::opaqueOutput(mlir::Operation *producer, llvm::StringRef text) {
  mlir::Value &value = opaqueByText[text];
  if (!value)
    value =
        tfpb::OutputOp::create(builder, producer->getLoc(), unknownType, controlOf(producer), text);
  return value;
}

mlir::Value BodyImporter::resolveNode(llvm::StringRef name) {
  mlir::Operation *producer = find(name);
  return producer ? controlOf(producer) : missing(name, nullptr).getControl();
}

mlir::Value BodyImporter::resolveInGraph(llvm::StringRef text) {
  auto [name, port] = splitPort(text);
  mlir::Operation *producer = find(name);
  if (!producer)
    return missingValue(name);
  if (port < producer->getNumResults() - 1)
    return producer->getResult(port);
  return withUnknownOutputs.contains(producer) ? opaqueOutput(producer, text)
                                               : missing(text, producer).getValue();
}

void BodyImporter::resolveInFunction(llvm::StringRef text,
                                     llvm::SmallVectorImpl<mlir::Value> &values) {
  auto [name, rest] = text.split(':');
  mlir::Operation *producer = find(name);
  if (!producer)
    return values.push_back(missingValue(name));
  if (withUnknownOutputs.contains(producer))
    return values.push_back(opaqueOutput(producer, text));
  auto node = mlir::dyn_cast<tfpb::NodeOp>(producer);
  if (!node)
    return values.push_back(rest.empty() || rest == "0" ? producer->getResult(0)
                                                        : missing(text, producer).getValue());

  // "node:output" is a whole output argument, and "node:output:2" one tensor of it.
  auto [outputName, digits] = rest.split(':');
  const OpDef &op = ops.lookUp(node.getOpName());
  mlir::ResultRange outputs = node.getOutputs();
  for (const ArgDef &argument : op.outputs) {
    std::uint64_t count = *op.countPorts(argument, node->getRawDictionaryAttrs());
    if (argument.name != outputName) {
      outputs = outputs.drop_front(count);
      continue;
    }
    if (digits.empty() && count <= state.outputBudget) {
      state.outputBudget -= count;
      return llvm::append_range(values, outputs.take_front(count));
    }
    if (std::uint64_t element = 0; !digits.getAsInteger(10, element) && element < count)
      return values.push_back(outputs[element]);
    break;
  }
  values.push_back(missing(text, producer).getValue());
}

void BodyImporter::resolve(llvm::StringRef text, llvm::SmallVectorImpl<mlir::Value> &values) {
  if (text.consume_front("^"))
    values.push_back(resolveNode(text));
  else if (isFunction)
    resolveInFunction(text, values);
  else
    values.push_back(resolveInGraph(text));
}

} // namespace tftidy
