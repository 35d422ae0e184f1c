#include "verify/Renamings.h"

namespace tftidy::backend {
namespace {

/// The handle from which the node reads a variable's whole value, perhaps by way of copies.
const Value *handleReadBy(const Node *node) {
  constexpr int mostCopies = 4;
  for (int copies = 0; node && node->inputs.size() == 1 && copies <= mostCopies; ++copies) {
    const Value &input = *node->inputs.front().value;
    if (readsWholeVariable(*node))
      return &input;
    if (node->role() != Role::Identity && node->role() != Role::Cast)
      break;
    node = input.node;
  }
  return nullptr;
}

/// A read that waits for nothing else; if there are several, one that is named as TensorFlow's is.
const Node *plainReadOf(const Value &handle, const NameResolver &resolver) {
  const Node &maker = *handle.node;
  if (const Node *named = resolver.findNode(*maker.body, formatMessage("{0}/read", maker.name));
      handleReadBy(named) == &handle && named->controls.empty())
    return named;
  const Node *first = nullptr;
  for (const Use &use : handle.uses) {
    if (!readsWholeVariable(*use.node) || !use.node->controls.empty() || !use.node->hasName)
      continue;
    if (use.node->name.ends_with("/read"))
      return use.node;
    first = first ? first : use.node;
  }
  return first;
}

} // namespace

bool readsWholeVariable(const Node &node) { return node.is(ops::ReadVariableOp); }

std::string Renamings::follow(llvm::StringRef function, const std::string &name) const {
  const Body *body = original.findBody(function);
  const Body *other = fixed.findBody(function);
  const Value *before = body && other ? original.findValue(*body, name) : nullptr;
  if (!before)
    return name;
  const Value *after = fixed.findValue(*other, name);
  const Value *moved = nullptr;
  if (after && before->isRef() && after->isResource() && after->node->isOp()) {
    if (const Node *read = plainReadOf(*after, fixed); read && !read->outputs.empty())
      moved = read->outputs.data();
  } else if (!after && before->node->outputs.front().isRef()) {
    const Value *handle = handleReadBy(fixed.findNode(*other, name));
    if (handle && handle->node->role() == before->node->role() &&
        before->port < handle->node->outputs.size())
      moved = &handle->node->outputs[before->port];
  }
  std::string newName = moved ? fixed.nameOf(*moved) : "";
  return newName.empty() ? name : newName;
}

ScenarioStep Renamings::follow(ScenarioStep step) const {
  auto signature = original.signatures.find(step.signature);
  auto rename = [&](auto Signature::*keys, std::string &name) {
    if (signature == original.signatures.end() || !(signature->second.*keys).contains(name))
      name = follow(step.function, name);
  };
  for (ScenarioStep::Feed &feed : step.feeds)
    rename(&Signature::inputs, feed.name);
  for (std::string &name : step.fetches)
    rename(&Signature::outputs, name);
  return step;
}

} // namespace tftidy::backend
