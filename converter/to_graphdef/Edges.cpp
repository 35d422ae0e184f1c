#include "converter/to_graphdef/Edges.h"

#include "analyzer/view/Syntax.h"
#include "converter/Keys.h"

namespace tftidy::to_graphdef {
namespace {

bool givesRef(const Node *node) { return llvm::any_of(node->outputs, std::mem_fn(&Value::isRef)); }

bool isFetch(const Node &node) {
  return node.kind == NodeKind::Join &&
         syntax::formOf(node.source->getName()) == syntax::Form::Terminator;
}

/// The op of a dataflow graph that is, or that holds, the op of `node`; null outside such a graph.
mlir::Operation *unitOf(const Node &node) {
  for (mlir::Operation *op = node.source; op != node.body->source; op = op->getParentOp())
    if (syntax::holdsDataflow(op->getParentOp()))
      return op;
  return nullptr;
}

} // namespace

bool hasEffect(const Node &node) {
  if (node.role() == Role::Constant || node.op->name == "tensor.cast")
    return false;
  return !node.op->hasSignature() || node.op->isStateful || node.op->isForTests || node.call ||
         llvm::any_of(node.inputs, [](const Input &input) { return input.value->isHandle(); });
}

Edges::Edges(const Body &body) : body(body) {
  llvm::MapVector<mlir::Operation *, llvm::SmallVector<const Node *, 1>> sequences;
  for (const Node *node : body.nodes)
    if (node->kind != NodeKind::Argument)
      sequences[unitOf(*node)].push_back(node);

  bool hasRefs = llvm::any_of(body.nodes, givesRef);
  for (const auto &[unit, nodes] : sequences) {
    bool waits = llvm::any_of(nodes.front()->controls,
                              [](const Node *node) { return node->kind != NodeKind::Argument; });
    if (nodes.size() > 1)
      orderSequence(nodes, hasRefs || waits || (!unit && sequences.size() > 1));
  }
  if (body.result)
    for (const Node *node : body.result->controls)
      if (node->id + 1 == body.result->id && isFetch(*node))
        lastFetch = node;
  findImplicitReads();
}

void Edges::orderSequence(llvm::ArrayRef<const Node *> nodes, bool keepsEveryStep) {
  const Node *lastEffect = nullptr;
  for (const Node *node : nodes) {
    if (!keepsEveryStep) {
      // Whatever waits for the sequence waits for its last node.
      bool isOrdered = node == nodes.back() || hasEffect(*node);
      effectBefore[node] = isOrdered ? std::exchange(lastEffect, node) : nullptr;
    } else if (node != nodes.front()) {
      for (const Input &input : node->inputs)
        if (const Node *from = input.value->node;
            from->role() == Role::Switch && from->id < nodes.front()->id && unitOf(*node))
          pivots[nodes.front()].push_back(input.value);
    }
  }
}

/// A fix may have given a read an order or a user of its own. It then has to stay.
void Edges::findImplicitReads() {
  for (const Node *node : body.nodes) {
    if (!node->attributes.contains(keys::implicitRead) || node->outputs.empty() ||
        node->inputs.size() != node->outputs.size() || node->outputs.front().uses.empty())
      continue;
    const Node *user = node->outputs.front().uses.front().node;
    auto isOnlyForUser = [&](const Value &value) {
      return value.uses.size() == 1 && value.uses.front().node == user;
    };
    if (llvm::all_of(node->outputs, isOnlyForUser) && user->isOp() &&
        user->controls == node->controls && !user->attributes.contains(keys::implicitRead))
      implicitReads.insert(node);
  }
  for (const Node *node : body.nodes)
    for (const Node *control : node->controls)
      implicitReads.erase(control);
}

bool Edges::isWritten(const Node &node) const {
  if (node.kind == NodeKind::Join)
    return &node != lastFetch;
  return node.isOp() && !implicitReads.contains(&node);
}

/// A fetch waits for the nodes whose data it takes too, but those are not control outputs.
void Edges::addFetched(const Node &fetch, Incoming &incoming) const {
  llvm::DenseSet<mlir::Operation *> fetchedAsControl;
  for (mlir::Value operand : fetch.source->getOperands())
    if (syntax::isControl(operand.getType()))
      fetchedAsControl.insert(operand.getDefiningOp());
  llvm::DenseSet<const Node *> returned;
  for (const Value *value : incoming.data)
    returned.insert(value->node);
  for (const Node *node : fetch.controls)
    if (!returned.contains(node) || fetchedAsControl.contains(unitOf(*node)))
      incoming.controls.insert(node);
}

Edges::Incoming Edges::into(const Node &node) const {
  Incoming incoming;
  for (const Input &input : node.inputs) {
    const Value *value = input.value;
    incoming.data.push_back(
        implicitReads.contains(value->node) ? value->node->inputs[value->port].value : value);
  }

  auto replaced = effectBefore.find(&node);
  if (replaced == effectBefore.end())
    incoming.controls.insert_range(node.controls);
  else if (replaced->second)
    incoming.controls.insert(replaced->second);
  if (incoming.controls.remove(lastFetch))
    addFetched(*lastFetch, incoming);

  // Program order along a data edge says nothing more.
  llvm::SmallPtrSet<const Node *, 4> implied;
  if (node.isOp() && node.runsInOrder && node.role() != Role::Merge)
    for (const Value *value : incoming.data)
      implied.insert(value->node);
  incoming.controls.remove_if([&](const Node *control) {
    return control->kind == NodeKind::Argument || implied.contains(control);
  });
  incoming.pivots.insert_range(pivots.lookup(&node));
  return incoming;
}

} // namespace tftidy::to_graphdef
