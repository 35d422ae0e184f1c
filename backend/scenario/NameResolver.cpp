#include "backend/scenario/NameResolver.h"

#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace tftidy::backend {
namespace {

/// Splits "name:1". The port is 0 if there is none.
std::pair<llvm::StringRef, unsigned> splitPort(llvm::StringRef text) {
  auto [name, digits] = text.rsplit(':');
  unsigned port = 0;
  return digits.getAsInteger(10, port) ? std::pair(text, 0U) : std::pair(name, port);
}

std::string withPort(llvm::StringRef text) {
  auto [name, port] = splitPort(text);
  return formatMessage("{0}:{1}", name, port);
}

/// The names of an argument or result, the one that users know first.
std::vector<std::string> aliasesOf(const Body &body, bool isResult, unsigned index) {
  std::vector<std::string> aliases;
  if (auto function = mlir::dyn_cast<mlir::FunctionOpInterface>(body.source)) {
    constexpr llvm::StringLiteral key = "tf_saved_model.index_path";
    if (index < (isResult ? function.getNumResults() : function.getNumArguments()))
      if (auto path = isResult ? function.getResultAttrOfType<mlir::ArrayAttr>(index, key)
                               : function.getArgAttrOfType<mlir::ArrayAttr>(index, key);
          path && path.size() == 1 && mlir::isa<mlir::StringAttr>(path[0]))
        aliases.push_back(mlir::cast<mlir::StringAttr>(path[0]).str());
  }
  auto entry = body.source->getAttrOfType<mlir::DictionaryAttr>("tf.entry_function");
  if (auto list =
          entry ? entry.getAs<mlir::StringAttr>(isResult ? "outputs" : "inputs") : nullptr) {
    auto listed = llvm::to_vector(llvm::split(list.getValue(), ','));
    if (index < listed.size() && !listed[index].trim().empty())
      aliases.push_back(listed[index].trim().str());
  }
  aliases.push_back(formatMessage(isResult ? "result{0}" : "arg{0}", index));
  return aliases;
}

} // namespace

NameResolver::NameResolver(const Graph &graph, const Signatures &signatures)
    : graph(graph), signatures(signatures) {
  for (const Node *node : graph.nodes)
    if (isVariable(*node))
      variables.try_emplace(nameOfVariable(*node), node);
  for (const Body &body : graph.bodies) {
    if (body.kind == BodyKind::Graph)
      bodies.try_emplace("", &body);
    if (body.kind != BodyKind::Function || graph.traits.namesAreKeys || !body.result)
      continue;
    bodies.try_emplace(body.functionName, &body);
    if (auto exported =
            body.source->getAttrOfType<mlir::ArrayAttr>("tf_saved_model.exported_names"))
      for (llvm::StringRef name : exported.getAsValueRange<mlir::StringAttr>())
        bodies.try_emplace(name, &body);
  }
  if (const Body *main = bodies.size() == 1 ? bodies.begin()->second : bodies.lookup("main"))
    bodies.try_emplace("", main);
}

const NameResolver::Names &NameResolver::namesIn(const Body &body) const {
  auto [entry, isNew] = names.try_emplace(&body);
  Names &known = entry->second;
  if (!isNew)
    return known;
  for (auto [index, argument] : llvm::enumerate(body.arguments))
    for (const std::string &alias : aliasesOf(body, false, index))
      known.values.try_emplace(withPort(alias), argument->outputs.data());
  if (body.result)
    for (auto [index, result] : llvm::enumerate(body.result->inputs))
      for (const std::string &alias : aliasesOf(body, true, index))
        known.values.try_emplace(withPort(alias), result.value);
  for (const Node *node : body.nodes) {
    if (node->hasName && node->isOp())
      known.nodes.try_emplace(node->name, node);
    else if (node->hasName && node->kind == NodeKind::Output && !node->outputs.empty())
      known.values.try_emplace(withPort(node->name), node->outputs.data());
  }
  return known;
}

const Node *NameResolver::findNode(const Body &body, llvm::StringRef name) const {
  name.consume_front("^");
  return namesIn(body).nodes.lookup(splitPort(name).first);
}

const Value *NameResolver::findValue(const Body &body, llvm::StringRef name) const {
  if (const Value *value = namesIn(body).values.lookup(withPort(name)))
    return value;
  const Node *node = findNode(body, name);
  unsigned port = splitPort(name).second;
  return node && port < node->outputs.size() ? &node->outputs[port] : nullptr;
}

std::string NameResolver::nameOf(const Value &value) const {
  const Node &node = *value.node;
  const Body &body = *node.body;
  std::string name;
  if (node.kind == NodeKind::Argument)
    name =
        aliasesOf(body, false, llvm::find(body.arguments, &node) - body.arguments.begin()).front();
  else if (node.hasName)
    name = node.isOp() ? formatMessage("{0}:{1}", node.name, value.port) : withPort(node.name);
  return findValue(body, name) == &value ? name : "";
}

std::string NameResolver::nameOfResult(const Body &body, unsigned index) {
  return aliasesOf(body, true, index).front();
}

llvm::StringRef NameResolver::nameOfVariable(const Node &variable) {
  return variable.hasName ? variable.name : variable.stringAttribute("shared_name");
}

const Node *NameResolver::findVariable(llvm::StringRef name) const {
  return variables.lookup(name);
}

ExecutionPlan::Ends NameResolver::resolve(const ScenarioStep &step) const {
  const Body *body = findBody(step.function);
  if (!body && step.function.empty())
    failMachine("the model has no graph and no function 'main'; name a function to run");
  if (!body)
    failMachine("the model has no function {0}", quote(step.function));
  auto signature = signatures.find(step.signature);
  if (!step.signature.empty() && signature == signatures.end())
    failMachine("the model has no signature {0}", quote(step.signature));
  auto tensorFor = [&](auto Signature::*keys, const std::string &name) {
    bool isKey = !step.signature.empty() && (signature->second.*keys).contains(name);
    return isKey ? (signature->second.*keys).at(name) : name;
  };
  auto valueNamed = [&](llvm::StringRef name) {
    const Value *value = findValue(*body, name);
    if (!value)
      failMachine("the model has no tensor {0}", quote(name));
    return value;
  };

  ExecutionPlan::Ends ends;
  for (const ScenarioStep::Feed &feed : step.feeds)
    ends.feeds.push_back(valueNamed(tensorFor(&Signature::inputs, feed.name)));
  for (const Node *argument : body->arguments)
    if (boundInputOf(*argument))
      ends.feeds.push_back(argument->outputs.data());
  for (const std::string &name : step.fetches)
    ends.fetches.push_back(valueNamed(tensorFor(&Signature::outputs, name)));
  for (const std::string &name : step.targets)
    if (!ends.targets.emplace_back(findNode(*body, tensorFor(&Signature::outputs, name))))
      failMachine("the model has no node {0}", quote(name));
  if (body->result)
    ends.targets.push_back(body->result);
  return ends;
}

llvm::DenseMap<const Node *, std::vector<Tensor>>
NameResolver::resolveStandIns(const ScenarioStep &step) const {
  llvm::DenseMap<const Node *, std::vector<Tensor>> outputs;
  for (const ScenarioStep::StandIn &standIn : step.standIns)
    for (const Body &body : graph.bodies)
      if (body.functionName == standIn.function)
        for (const Node *node : body.nodes)
          if (node->hasName && node->name == standIn.node && node->isOp() == standIn.isOp)
            outputs[node] = standIn.outputs;
  return outputs;
}

mlir::Operation *boundInputOf(const Node &argument) {
  auto symbol = argument.attributes.getAs<mlir::FlatSymbolRefAttr>("tf_saved_model.bound_input");
  return symbol ? mlir::SymbolTable::lookupNearestSymbolFrom(argument.source, symbol) : nullptr;
}

mlir::Type elementTypeOf(const Value &value) {
  if (value.dtype)
    return value.dtype;
  for (const Use &use : value.uses)
    if (mlir::Type wanted = use.node->inputs[use.index].wanted.dtype)
      return wanted;
  return nullptr;
}

} // namespace tftidy::backend
