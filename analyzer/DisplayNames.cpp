#include "analyzer/DisplayNames.h"

#include "analyzer/order/Steps.h"
#include "dialects/Locations.h"

namespace tftidy {
namespace {

std::string formatArgument(const Node &node) {
  if (node.hasName)
    return "argument " + quote(node.name);
  return llvm::formatv("argument {0}",
                       llvm::find(node.body->arguments, &node) - node.body->arguments.begin());
}

} // namespace

std::string displayName(const Node &node) {
  if (node.kind == NodeKind::Argument)
    return formatArgument(node);
  if (node.kind == NodeKind::Return)
    return "the return of " + displayName(*node.body);
  if (node.hasName)
    return quote(node.name);
  std::string text =
      "the " + (node.isOp() ? displayName(*node.op) : node.source->getName().getStringRef().str());
  if (node.kind == NodeKind::Output && node.source->getNumRegions() > 0)
    text = "a block argument of " + text;
  if (mlir::FileLineColLoc point = sourcePointOf(node.source))
    text += " on line " + std::to_string(point.getLine());
  return text;
}

std::string displayName(const Value &value) {
  if (value.port == 0)
    return displayName(*value.node);
  if (value.node->hasName)
    return quote(value.node->name.str() + ":" + std::to_string(value.port));
  return llvm::formatv("result {0} of {1}", value.port, displayName(*value.node));
}

std::string displayName(const Use &use) {
  const ArgDef *argument = use.node->inputs[use.index].wanted.argument;
  std::string which =
      argument && !argument->isList() ? quote(argument->name) : std::to_string(use.index);
  if (use.node->kind == NodeKind::Return)
    return "result " + which + " of " + displayName(*use.node->body);
  return "input " + which + " of " + displayName(*use.node);
}

std::string displayName(const Resource &resource) {
  const Node &declaration = resource.declaration();
  if (resource.scope == Resource::Scope::Argument)
    return displayName(declaration);
  std::string kind = toString(resource.kind).str();
  if (declaration.hasName || !resource.name.empty())
    return kind + " " + quote(declaration.hasName ? declaration.name : resource.name);
  return "the " + kind + " of " + displayName(declaration);
}

std::string displayName(const Body &body) {
  if (body.kind == BodyKind::Region)
    return "a region of " + displayName(*body.owner);
  return body.kind == BodyKind::Graph ? "the graph" : "function " + quote(body.functionName);
}

std::string displayName(const Step &step) {
  switch (step.kind) {
  case Step::Kind::Fetch:
    return "the step that --fetch names";
  case Step::Kind::Signature:
    return "signature " + quote(step.name);
  case Step::Kind::Training:
    return "the training step";
  case Step::Kind::Initialise:
    return "the main op";
  case Step::Kind::Restore:
    return "the restore op";
  case Step::Kind::Save:
    return "the save op";
  case Step::Kind::Result:
    return "function " + quote(step.name);
  case Step::Kind::Sink:
    return quote(step.name);
  }
  llvm_unreachable("unknown kind of step");
}

std::string displayName(const OpDef &op) { return op.name.take_front(longestQuotedName).str(); }

std::string withArticle(llvm::StringRef noun) {
  bool startsWithVowel = !noun.empty() &&
                         llvm::StringRef("aeiou").contains(llvm::toLower(noun[0])) &&
                         !noun.starts_with_insensitive("uni");
  return ((startsWithVowel ? "an " : "a ") + noun.take_front(longestQuotedName)).str();
}

std::string displayName(const DeviceSpec &device) { return quote(device.str()); }

std::string displayName(mlir::Type dtype) { return tf_type::userName(dtype); }

llvm::StringRef verbFor(Effect effect) {
  switch (effect) {
  case Effect::Probe:
  case Effect::Borrow:
  case Effect::Read:
    return "reads";
  case Effect::Assign:
    return "sets";
  case Effect::Update:
  case Effect::Accumulate:
    return "updates";
  case Effect::Put:
    return "adds to";
  case Effect::Take:
    return "takes from";
  case Effect::Destroy:
    return "destroys";
  case Effect::None:
  case Effect::Unknown:
    return "uses";
  }
  llvm_unreachable("unknown effect");
}

} // namespace tftidy
