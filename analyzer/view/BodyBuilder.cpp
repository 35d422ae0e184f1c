#include "analyzer/view/BodyBuilder.h"

#include "analyzer/view/Ports.h"
#include "analyzer/view/Prefetched.h"
#include "dialects/tfpb/Tfpb.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace tftidy {
namespace {

using syntax::Form;

auto prefetchedWithOperands(llvm::ArrayRef<Node *> nodes) {
  static constexpr std::size_t mostOperands = 4;
  return withStages(
      nodes, prefetchNode, [](const Node *node) { prefetch(node->source, usualOpSize); },
      [](const Node *node) {
        for (mlir::Value operand : node->source->getOperands().take_front(mostOperands))
          prefetch(operand.getImpl(), usualOpSize);
      });
}

/// The results of `op` up to the first that is a control value.
mlir::TypeRange dataResultTypes(mlir::Operation *op) {
  mlir::TypeRange types = op->getResultTypes();
  if (mlir::isa<tfpb::NodeOp>(op))
    return types.drop_back();
  return types.take_front(llvm::find_if(types, syntax::isControl) - types.begin());
}

/// Calls `visit` with each value that `op`, or an op inside it, takes from outside it.
void forEachOuterValue(mlir::Operation *op, llvm::function_ref<void(mlir::Value)> visit) {
  op->walk([&](mlir::Operation *inner) {
    for (mlir::Value operand : inner->getOperands())
      if (!op->isAncestor(operand.getParentRegion()->getParentOp()))
        visit(operand);
  });
}

bool dependsOnSibling(mlir::Operation *op) {
  auto isSibling = [&](mlir::Value value) { return value.getParentBlock() == op->getBlock(); };
  bool found = llvm::any_of(syntax::inputsOf(op), isSibling);
  forEachOuterValue(op, [&](mlir::Value value) { found |= isSibling(value); });
  return found;
}

} // namespace

Body &GraphBuildState::addBody(BodyKind kind, mlir::Operation *source) {
  auto id = static_cast<std::uint32_t>(graph.bodies.size());
  return graph.bodies.emplace_back(Body{.id = id, .kind = kind, .source = source});
}

Form GraphBuildState::formOf(mlir::Operation *op) {
  auto [entry, isNew] = forms.try_emplace(op->getName());
  if (isNew)
    entry->second = syntax::formOf(op->getName());
  return entry->second;
}

mlir::Type GraphBuildState::dtypeOf(mlir::Type type) {
  auto [entry, isNew] = dtypes.try_emplace(type);
  if (isNew)
    if (std::optional<int> number = tf_type::dataTypeOf(type))
      entry->second = tf_type::typeOfDataType(type.getContext(), *number);
  return entry->second;
}

const Node *GraphBuildState::nodeOf(mlir::Operation *op) const {
  auto flat = mlir::dyn_cast<tfpb::NodeOp>(op);
  return flat ? graph.nodes[flat.getViewId()] : nodeOfOp.lookup(op);
}

void GraphBuildState::setNodeOf(mlir::Operation *op, const Node &node) {
  if (auto flat = mlir::dyn_cast<tfpb::NodeOp>(op))
    flat.setViewId(static_cast<std::int32_t>(node.id));
  else
    nodeOfOp[op] = &node;
}

void BodyBuilder::build(mlir::Region &region) {
  body.isDeclaration = region.empty();
  if (body.isDeclaration)
    return;
  body.hasBranches = !region.hasOneBlock();
  for (mlir::Block *block : llvm::ReversePostOrderTraversal<mlir::Block *>(&region.front())) {
    addArguments(*block);
    addBlock(*block, {});
  }

  llvm::ArrayRef<Wait> rest = waits;
  for (Node *node : prefetchedWithOperands(unconnected)) {
    auto own = rest.take_while([&](const Wait &wait) { return wait.node == node; });
    rest = rest.drop_front(own.size());
    connect(*node, own);
  }
  for (mlir::Operation *op : references)
    addReference(op);
}

Node &BodyBuilder::addNode(NodeKind kind, mlir::Operation *source, mlir::TypeRange outputTypes) {
  static const OpDef structural;
  Graph &graph = state.graph;
  auto *node =
      new (state.nodeRuns.allocate(1)) Node{.id = static_cast<std::uint32_t>(graph.nodes.size()),
                                            .kind = kind,
                                            .op = &structural,
                                            .attributes = noAttributes,
                                            .source = source,
                                            .body = &body};
  Value *outputs = state.valueRuns.allocate(outputTypes.size());
  for (auto [port, type] : llvm::enumerate(outputTypes))
    state.values.push_back(new (outputs + port) Value{.node = node,
                                                      .id = graph.valueCount++,
                                                      .port = static_cast<std::uint32_t>(port),
                                                      .type = type,
                                                      .dtype = state.dtypeOf(type)});
  node->outputs = {outputs, outputTypes.size()};
  prefetchFollowing(node, sizeof(Node));
  prefetchFollowing(outputs, sizeof(Value));
  graph.nodes.push_back(node);
  body.nodes.push_back(node);
  return *node;
}

void BodyBuilder::addArguments(mlir::Block &block) {
  auto function = mlir::dyn_cast<mlir::FunctionOpInterface>(block.getParentOp());
  for (mlir::BlockArgument argument : block.getArguments()) {
    // Waiting for an argument orders nothing within the body.
    if (syntax::isControl(argument.getType()))
      continue;
    Node &node = addNode(block.isEntryBlock() ? NodeKind::Argument : NodeKind::Output,
                         block.getParentOp(), argument.getType());
    state.nodeOfArgument[argument] = &node;
    state.graph.valueOfArgument[&node] = argument;
    if (!block.isEntryBlock())
      continue;
    body.arguments.push_back(&node);
    if (mlir::DictionaryAttr attributes =
            function ? function.getArgAttrDict(argument.getArgNumber()) : nullptr)
      node.attributes = attributes;
    node.device = node.stringAttribute("tf.device");
  }
}

void BodyBuilder::addBlock(mlir::Block &block, Scope scope) {
  bool isDataflow = syntax::holdsDataflow(block.getParentOp());
  mlir::Operation *outer = block.getParentOp()->getParentOp();
  bool isWrapper = outer && state.formOf(outer) == Form::Dataflow && llvm::hasNItems(block, 2) &&
                   state.formOf(block.getParentOp()) == Form::Sequence;
  scope.runsInOrder = !isDataflow && !isWrapper;
  const Node *before = previous;
  for (mlir::Operation &op : block) {
    prefetchFollowing(&op, usualOpSize);
    // Only the first ops of a dataflow graph wait for what precedes it: the others may be in a
    // loop.
    if (isDataflow)
      previous = before && !dependsOnSibling(&op) ? before : nullptr;
    addOp(&op, scope);
  }
}

void BodyBuilder::addOp(mlir::Operation *op, Scope scope) {
  switch (state.formOf(op)) {
  case Form::Node:
    return addOpNode(NodeKind::Op, op, scope);
  case Form::Argument:
    return addOpNode(NodeKind::Argument, op, scope);
  case Form::Output:
    return addOpNode(NodeKind::Output, op, scope);
  case Form::Missing:
    return addOpNode(NodeKind::Missing, op, scope);
  case Form::Sequence:
  case Form::Dataflow:
    return addInlined(op, scope);
  case Form::Reference:
    return references.push_back(op);
  case Form::Terminator:
    // Each sink of a top-level graph is a step of its own, so nothing may join them.
    if (body.kind == BodyKind::Graph && op->getParentOp()->getNumResults() == 0)
      return;
    if (Form parent = state.formOf(op->getParentOp()); parent == Form::Dataflow)
      addOpNode(NodeKind::Join, op, scope);
    else if (parent != Form::Sequence)
      addOpNode(NodeKind::Return, op, scope);
    return;
  case Form::Module:
  case Form::Graph:
  case Form::Function:
  case Form::Ignored:
    return;
  }
}

void BodyBuilder::addOpNode(NodeKind kind, mlir::Operation *op, Scope scope) {
  Node &node = addNode(kind, op, dataResultTypes(op));
  state.setNodeOf(op, node);
  node.runsInOrder = scope.runsInOrder;
  sequence(node);
  if (kind == NodeKind::Return && !body.hasBranches)
    body.result = &node;
  if (kind == NodeKind::Argument)
    body.arguments.push_back(&node);
  if (kind == NodeKind::Return || kind == NodeKind::Join)
    return;

  syntax::NodeSpelling spelling = syntax::spellingOf(op);
  node.hasName = spelling.name.has_value();
  node.name = spelling.name.value_or("");
  node.device = spelling.device.empty() ? scope.device : spelling.device;
  node.attributes = spelling.attributes;
  node.hasPlainClass = spelling.hasPlainClass;
  node.isInCluster = scope.isInCluster;
  if (kind == NodeKind::Op)
    node.op = &state.ops.lookUp(spelling.opName);
}

void BodyBuilder::addInlined(mlir::Operation *op, Scope scope) {
  if (llvm::StringRef device = syntax::launchDeviceOf(op); !device.empty())
    scope.device = device;
  scope.isInCluster |= syntax::isCluster(op);

  // An island starts once all that it uses is ready. If it has one op, that op's edges say so.
  mlir::Block &block = op->getRegion(0).front();
  bool isIsland = syntax::holdsDataflow(op->getParentOp());
  if (isIsland && (!llvm::hasNItems(block, 2) || block.front().getNumRegions() > 0))
    forEachOuterValue(op, [&](mlir::Value value) { awaited.push_back(value); });
  else
    llvm::append_range(awaited, op->getOperands());

  std::size_t nodesBefore = unconnected.size();
  addBlock(block, scope);
  if (unconnected.size() == nodesBefore)
    sequence(addNode(NodeKind::Join, op, {}));
  state.setNodeOf(op, *unconnected.back());
}

void BodyBuilder::sequence(Node &node) {
  unconnected.push_back(&node);
  if (previous)
    waits.push_back({&node, previous, nullptr});
  for (mlir::Value value : awaited)
    waits.push_back({&node, nullptr, value});
  awaited.clear();
  previous = &node;
}

BodyBuilder::Source BodyBuilder::resolve(mlir::Value value) {
  const Node *after = nullptr;
  while (auto result = mlir::dyn_cast<mlir::OpResult>(value)) {
    mlir::Operation *op = result.getOwner();
    const Node *node = state.nodeOf(op);
    if (!node)
      return {};
    if (node->source == op && node->kind != NodeKind::Join) {
      if (result.getResultNumber() >= node->outputs.size())
        return {nullptr, after ? after : node};
      return {&node->outputs[result.getResultNumber()], after == node ? nullptr : after};
    }
    after = after ? after : node;
    mlir::Operation &terminator = op->getRegion(0).front().back();
    if (syntax::isControl(value.getType()) ||
        result.getResultNumber() >= terminator.getNumOperands())
      return {nullptr, after};
    value = terminator.getOperand(result.getResultNumber());
  }
  const Node *argument = state.nodeOfArgument.lookup(value);
  return {argument ? argument->outputs.data() : nullptr, after};
}

void BodyBuilder::addEdge(Source source) {
  if (source.after)
    (source.after->body == &body ? controls : outerControls).push_back(source.after);
  if (!source.value)
    return;
  if (source.value->node->body != &body) {
    const Value *&argument = captures[source.value];
    if (!argument) {
      body.arguments.push_back(&addNode(NodeKind::Argument, body.source, source.value->type));
      argument = body.arguments.back()->outputs.data();
      state.graph.valueOfArgument[body.arguments.back()] = state.graph.sourceOf(*source.value);
    }
    source.value = argument;
  }
  inputs.push_back({source.value, {}});
}

llvm::SmallVector<Callee, 2> BodyBuilder::buildRegions(Node &node) {
  llvm::SmallVector<Callee, 2> regions;
  for (mlir::Region &region : node.source->getRegions()) {
    Body &inner = state.addBody(BodyKind::Region, node.source);
    inner.owner = &node;
    inner.functionName = body.functionName;
    inner.isGeneric = body.isGeneric;
    BodyBuilder builder(inner, state);
    builder.build(region);
    regions.push_back({.body = &inner,
                       .firstCapture = static_cast<unsigned>(inputs.size()),
                       .captureCount = static_cast<unsigned>(builder.captures.size())});
    for (const auto &[outer, argument] : builder.captures)
      addEdge({outer, nullptr});
    for (const Node *control : builder.outerControls)
      addEdge({nullptr, control});
  }
  return regions;
}

void BodyBuilder::connect(Node &node, llvm::ArrayRef<Wait> ownWaits) {
  inputs.clear();
  controls.clear();
  auto waitFor = [&](mlir::Value value) {
    Source source = resolve(value);
    addEdge({nullptr, source.after || !source.value ? source.after : source.value->node});
  };

  bool takesData = node.kind == NodeKind::Op || node.kind == NodeKind::Return;
  bool hasSeenControl = false;
  for (mlir::Value operand : syntax::inputsOf(node.source)) {
    if (takesData && !syntax::isControl(operand.getType())) {
      node.hasDataAfterControl |= hasSeenControl;
      addEdge(resolve(operand));
    } else {
      hasSeenControl = true;
      waitFor(operand);
    }
  }
  for (const Wait &wait : ownWaits) {
    if (wait.after)
      controls.push_back(wait.after);
    else
      waitFor(wait.value);
  }

  Graph &graph = state.graph;
  if (node.isOp()) {
    bindPorts(node, graph.traits, inputs);
    auto operandCount = static_cast<unsigned>(inputs.size());
    llvm::SmallVector<Callee, 2> regions = buildRegions(node);
    if (!regions.empty() || !namedCallees(node).empty())
      state.calls.push_back({&node, operandCount, std::move(regions)});
  } else if (node.kind == NodeKind::Return && graph.traits.attributesAreComplete &&
             !body.isGeneric) {
    bindResults(state.ops.lookUp(body.functionName), node, inputs);
  }
  node.inputs = state.inputRuns.copy(inputs);
  node.controls = state.controlRuns.copy(controls);
}

void BodyBuilder::addReference(mlir::Operation *op) {
  auto reference = mlir::cast<tfpb::ReferenceOp>(op);
  if (reference.getIsRemoved())
    return;
  Source target = resolve(reference.getTarget());
  state.graph.references.push_back({reference.getKind(), reference.getOwner(), reference.getText(),
                                    target.value ? target.value->node : target.after, target.value,
                                    op});
}

} // namespace tftidy
