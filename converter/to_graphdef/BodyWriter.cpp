#include "converter/to_graphdef/BodyWriter.h"

#include "analyzer/placement/ClassAttribute.h"
#include "converter/to_graphdef/DerivedAttributes.h"

#include "mlir/IR/Builders.h"

namespace tftidy::to_graphdef {
namespace {

bool isRefVariable(const Node &node) { return node.op->semantics.makes == StateKind::RefVariable; }

/// A variable with no location is often still named by its own `_class`.
llvm::StringRef wantedNameOf(const Node &node) {
  if (node.hasName || node.op->semantics.makes == StateKind::None)
    return node.name;
  llvm::StringRef shared = node.stringAttribute("shared_name");
  ClassAttribute labels = ClassAttribute::of(node);
  return shared.empty() && labels.targets.size() == 1 ? labels.targets.front() : shared;
}

} // namespace

BodyWriter::BodyWriter(const Body &body, bool isFunction,
                       llvm::ArrayRef<llvm::StringRef> argumentNames, Library &library,
                       Nodes &nodes)
    : names(isFunction), edges(body), body(body), isFunction(isFunction), library(library),
      nodes(nodes) {
  assignNames(argumentNames);
}

/// Each name that can stay is taken before any is generated.
void BodyWriter::assignNames(llvm::ArrayRef<llvm::StringRef> argumentNames) {
  std::vector<std::pair<const Node *, llvm::StringRef>> wanted;
  for (auto [argument, name] : llvm::zip_equal(body.arguments, argumentNames))
    wanted.emplace_back(argument, name);
  for (bool hasName : {true, false})
    for (const Node *node : body.nodes)
      if (edges.isWritten(*node) && node->hasName == hasName)
        wanted.emplace_back(node, wantedNameOf(*node));

  for (auto [node, name] : wanted)
    written[node].name = names.claimExactly(name);
  for (auto [index, entry] : llvm::enumerate(wanted)) {
    auto [node, name] = entry;
    llvm::StringRef &given = written[node].name;
    if (given.empty() && !name.empty())
      given = names.claim(name);
    else if (given.empty() && node->kind == NodeKind::Argument)
      given = names.claim("arg" + llvm::Twine(index));
    else if (given.empty())
      given = names.claim(node->isOp() ? node->op->name : ops::NoOp);
    if (!name.empty())
      renamed.try_emplace(name, given);
  }
}

/// TensorFlow refuses a label that names no node. The first node to carry it takes its place, so
/// that the group stays together.
void BodyWriter::retargetColocation(const Node &node, mlir::NamedAttrList &attributes) {
  auto labels = allAttributesOf(node).getAs<mlir::ArrayAttr>("_class");
  if (!labels || (isFunction && library.isFromGraphDef))
    return;
  mlir::Builder builder(labels.getContext());
  auto retarget = [&](mlir::Attribute label) -> mlir::Attribute {
    auto text = mlir::dyn_cast<mlir::StringAttr>(label);
    llvm::StringRef target = text ? text.getValue() : "";
    if (!target.consume_front("loc:@"))
      return label;
    auto [entry, isMissing] = renamed.try_emplace(target, nameOf(node));
    if (isMissing)
      library.losses.add(
          formatMessage("`_class` names {0}, which is not in the graph; {1} takes its place",
                        quote(target), quote(entry->second)));
    return builder.getStringAttr("loc:@" + entry->second);
  };
  attributes.set("_class", builder.getArrayAttr(llvm::map_to_vector(labels, retarget)));
}

llvm::Error BodyWriter::describe(const Node &node) {
  llvm::Expected<NodeSpelling> spelling = spellNode(node, library);
  if (!spelling)
    return spelling.takeError();
  retargetColocation(node, spelling->attributes);
  // Left empty, it follows the node's name when the graph is imported under a prefix.
  if (library.isFromGraphDef && isRefVariable(node) &&
      node.stringAttribute("shared_name") == nameOf(node))
    spelling->attributes.set("shared_name", mlir::StringAttr::get(node.source->getContext()));

  Written &entry = written[&node];
  entry.outputNames = std::move(spelling->outputNames);
  entry.message = nodes.Add();
  entry.message->set_name(entry.name.str());
  if (!spelling->op->findAttribute("device"))
    entry.message->set_device(node.device.str());
  if (llvm::Error error = writeNode(*spelling, library, *entry.message))
    return refuse(node, llvm::toString(std::move(error)));
  return llvm::Error::success();
}

std::string BodyWriter::nameOf(const Value &value) const {
  const Written &producer = written.at(value.node);
  std::string name = producer.name.str();
  if (!isFunction || value.node->kind == NodeKind::Argument)
    return value.port == 0 ? name : name + ":" + std::to_string(value.port);
  if (value.port < producer.outputNames.size())
    return name + ":" + producer.outputNames[value.port];
  library.losses.add(
      formatMessage("a function refers to an output by its name, and those of this {0} are "
                    "unknown; 'output' is assumed",
                    quote(producer.message->op())));
  return name + ":output:" + std::to_string(value.port);
}

llvm::Expected<tensorflow::NodeDef &> BodyWriter::addNode(llvm::StringRef name, llvm::StringRef op,
                                                          mlir::TypeRange inputs,
                                                          mlir::TypeRange outputs) {
  NodeSpelling spelling{.op = &library.ops.lookUp(op)};
  deriveAttributes(*spelling.op, inputs, outputs, spelling.attributes, body.source->getContext());
  tensorflow::NodeDef &message = *nodes.Add();
  message.set_name(name.str());
  if (llvm::Error error = writeNode(spelling, library, message))
    return refuse(body.source, llvm::toString(std::move(error)));
  return message;
}

llvm::Expected<llvm::StringRef> BodyWriter::pivotOf(const Value &value) {
  if (llvm::StringRef known = pivots.lookup(&value); !known.empty())
    return known;
  llvm::StringRef name = pivots[&value] = names.claim(nameOf(*value.node) + "/pivot");
  auto pivot =
      addNode(name, value.isRef() ? ops::RefIdentity : ops::Identity, value.type, value.type);
  if (!pivot)
    return pivot.takeError();
  pivot->add_input(nameOf(value));
  return name;
}

llvm::Error BodyWriter::connect(const Node &node) {
  tensorflow::NodeDef &message = *written.at(&node).message;
  Edges::Incoming incoming = edges.into(node);
  for (const Value *value : incoming.data)
    message.add_input(nameOf(*value));
  for (const Node *control : incoming.controls)
    message.add_input("^" + nameOf(*control).str());
  for (const Value *value : incoming.pivots) {
    llvm::Expected<llvm::StringRef> pivot = pivotOf(*value);
    if (!pivot)
      return pivot.takeError();
    message.add_input("^" + pivot->str());
  }
  return llvm::Error::success();
}

llvm::Error BodyWriter::writeNodes() {
  // An input may come from a later node, whose outputs have no names until it is described.
  for (auto step : {&BodyWriter::describe, &BodyWriter::connect})
    for (const Node *node : body.nodes)
      if (llvm::Error error =
              edges.isWritten(*node) ? (this->*step)(*node) : llvm::Error::success())
        return error;
  return llvm::Error::success();
}

} // namespace tftidy::to_graphdef
