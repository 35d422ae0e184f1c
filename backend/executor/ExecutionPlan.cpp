#include "backend/executor/ExecutionPlan.h"

#include "llvm/ADT/DenseSet.h"

#include <map>

namespace tftidy::backend {
namespace {

using Kind = ExecutionPlan::Kind;

Kind kindOf(const Node &node) {
  if (node.kind == NodeKind::Join || node.kind == NodeKind::Return)
    return Kind::Join;
  switch (node.role()) {
  case Role::Merge:
    return Kind::Merge;
  case Role::Enter:
    return node.boolAttribute("is_constant").value_or(false) ? Kind::ConstantEnter : Kind::Enter;
  case Role::Exit:
    return Kind::Exit;
  case Role::NextIteration:
    return Kind::NextIteration;
  case Role::ControlTrigger:
    return Kind::Trigger;
  default:
    return Kind::Op;
  }
}

[[noreturn]] void failAt(const Node &node, std::string cause, bool isOfFetch = false) {
  RunFailure failure(RunFailure::Kind::Graph, std::move(cause));
  failure.node = &node;
  failure.isOfFetch = isOfFetch;
  throw std::move(failure);
}

bool isEnter(Kind kind) { return kind == Kind::Enter || kind == Kind::ConstantEnter; }

/// True if TensorFlow's kernels for the op take other dtypes, on every device. In a function, or
/// with one of these attributes, the node may go to a compiler or to a kernel that is not listed.
bool lacksKernel(const Node &node) {
  auto takesDTypes = [&](const Kernel &kernel) {
    return llvm::all_of(kernel.constraints, [&](const Kernel::Constraint &constraint) {
      mlir::Type dtype = node.typeAttribute(constraint.first);
      return !dtype || llvm::is_contained(constraint.second, dtype);
    });
  };
  if (node.body->kind != BodyKind::Graph || node.op->kernels.empty() ||
      llvm::any_of(node.op->kernels, takesDTypes))
    return false;
  bool namesOtherDevice = node.device.contains("device:") && !node.device.contains("device:CPU") &&
                          !node.device.contains("device:GPU");
  return !namesOtherDevice && !node.attributes.contains("_tpu_replicate") &&
         !node.attributes.contains("_kernel");
}

/// Which nodes and tensors a feed makes needless.
class Feeds {
public:
  explicit Feeds(llvm::ArrayRef<const Value *> feeds) {
    for (auto [index, value] : llvm::enumerate(feeds))
      indices[value] = index;
  }

  std::optional<std::uint32_t> of(const Value &value) const {
    auto found = indices.find(&value);
    return found == indices.end() ? std::nullopt : std::optional(found->second);
  }

  /// Waiting for a fed placeholder means waiting for the feed. Any other node still runs.
  std::optional<std::uint32_t> of(const Node &node) const {
    bool standsForFeed = node.role() == Role::Placeholder || node.kind == NodeKind::Argument ||
                         node.kind == NodeKind::Output;
    return standsForFeed && node.outputs.size() == 1 ? of(node.outputs.front()) : std::nullopt;
  }

private:
  llvm::DenseMap<const Value *, std::uint32_t> indices;
};

class Planner {
public:
  Planner(ExecutionPlan &plan, const ExecutionPlan::Ends &ends, const OpLibrary &ops)
      : plan(plan), items(plan.items), feeds(ends.feeds) {
    for (auto [index, value] : llvm::enumerate(ends.feeds))
      items.push_back({.node = value->node,
                       .kind = Kind::Feed,
                       .end = static_cast<std::uint32_t>(index),
                       .outputCount = 1});
    std::vector<const Node *> nodes = nodesNeededBy(ends);
    for (const Node *node : nodes)
      addNode(*node, ops);
    for (const Node *node : nodes)
      connect(*node);
    for (auto [index, value] : llvm::enumerate(ends.fetches)) {
      items.push_back(
          {.node = value->node, .kind = Kind::Fetch, .end = static_cast<std::uint32_t>(index)});
      addInput(items.size() - 1, *value);
    }
    assignFrames();
  }

private:
  void addNode(const Node &node, const OpLibrary &ops) {
    if (node.kind == NodeKind::Missing)
      failAt(node, "it is needed, and is not in the graph");
    if (node.kind == NodeKind::Argument || node.role() == Role::Placeholder)
      failAt(node, "it is needed, and is not fed");
    Kind kind = kindOf(node);
    bool passesInputOn = kind != Kind::Op && kind != Kind::Join && kind != Kind::Trigger;
    if (passesInputOn && (node.inputs.empty() || node.outputs.empty()))
      failAt(node, "it has nothing to pass on");
    itemOf[&node] = items.size();
    items.push_back({.node = &node,
                     .kind = kind,
                     .impact = impactOf(node),
                     .function = node.isOp() ? ops.find(*node.op) : nullptr,
                     .outputCount = static_cast<std::uint32_t>(node.outputs.size())});
  }

  void addInput(std::uint32_t target, const Value &value) {
    std::optional<std::uint32_t> feed = feeds.of(value);
    ExecutionPlan::Item &source = items[feed ? *feed : itemOf.at(value.node)];
    source.edges.push_back({target, feed ? 0 : static_cast<int>(value.port),
                            static_cast<int>(items[target].inputCount++)});
    items[target].backEdgeCount +=
        source.kind == Kind::NextIteration && items[target].kind == Kind::Merge;
  }

  void connect(const Node &node) {
    std::uint32_t target = itemOf.at(&node);
    // A function's results are its fetches, so its return need only wait.
    if (node.kind != NodeKind::Return)
      for (const Input &input : node.inputs)
        addInput(target, *input.value);
    for (const Node *control : node.controls) {
      std::optional<std::uint32_t> feed = feeds.of(*control);
      items[feed ? *feed : itemOf.at(control)].edges.push_back({target, ExecutionPlan::control, 0});
      ++items[target].controlCount;
    }
  }

  /// The frame in which the outputs of `item` arrive.
  std::uint32_t frameAfter(ExecutionPlan::Item &item) {
    if (item.kind == Kind::Exit) {
      if (item.frame == 0)
        failAt(*item.node, "it is in no loop");
      return plan.frames[item.frame].parent;
    }
    if (!isEnter(item.kind))
      return item.frame;
    auto [entry, isNew] = innerFrames.try_emplace(
        {item.frame, item.node->stringAttribute("frame_name")}, plan.frames.size());
    if (isNew)
      plan.frames.push_back({.parent = item.frame});
    ++plan.frames[entry->second].enterCount;
    return item.innerFrame = entry->second;
  }

  /// Visits the items in an order in which they could run for one trip of each loop.
  void assignFrames() {
    plan.frames.emplace_back();
    std::vector<std::uint32_t> waiting;
    for (auto [index, item] : llvm::enumerate(items)) {
      waiting.push_back(item.inputCount + item.controlCount - item.backEdgeCount);
      if (item.inputCount + item.controlCount == 0)
        plan.roots.push_back(index);
    }
    std::vector<bool> hasFrame(items.size());
    std::vector<std::uint32_t> order = plan.roots;
    for (std::size_t next = 0; next < order.size(); ++next) {
      ExecutionPlan::Item &item = items[order[next]];
      place(order[next]);
      std::uint32_t frame = frameAfter(item);
      for (const ExecutionPlan::Edge &edge : item.edges) {
        ExecutionPlan::Item &target = items[edge.target];
        if ((hasFrame[edge.target] && target.frame != frame) ||
            (target.kind == Kind::Fetch && frame != 0))
          failAt(*target.node,
                 target.kind == Kind::Fetch ? "it is inside a loop, so it cannot be fetched"
                                            : "its inputs come from different loops",
                 target.kind == Kind::Fetch);
        hasFrame[edge.target] = true;
        target.frame = frame;
        bool isBackEdge = item.kind == Kind::NextIteration && target.kind == Kind::Merge &&
                          edge.port != ExecutionPlan::control;
        if (!isBackEdge && --waiting[edge.target] == 0)
          order.push_back(edge.target);
      }
    }
    if (order.size() == items.size())
      return;
    std::size_t stuck = 0;
    for (llvm::sort(order); stuck < order.size() && order[stuck] == stuck;)
      ++stuck;
    failAt(*items[stuck].node, "it waits for a cycle of nodes, so it can never run");
  }

  void place(std::uint32_t index) {
    ExecutionPlan::Item &item = items[index];
    ExecutionPlan::Frame &frame = plan.frames[item.frame];
    if (item.kind == Kind::NextIteration && item.frame == 0)
      failAt(*item.node, "it is in no loop");
    item.indexInFrame = frame.items.size();
    item.firstInput = frame.inputCount;
    frame.items.push_back(index);
    frame.inputCount += item.inputCount;
    if (item.kind == Kind::Exit)
      frame.exits.push_back(index);
  }

  ExecutionPlan &plan;
  std::vector<ExecutionPlan::Item> &items;
  Feeds feeds;
  llvm::DenseMap<const Node *, std::uint32_t> itemOf;
  std::map<std::pair<std::uint32_t, llvm::StringRef>, std::uint32_t> innerFrames;
};

} // namespace

ExecutionPlan::ExecutionPlan(const Ends &ends, const OpLibrary &ops)
    : fetchCount(ends.fetches.size()) {
  Planner(*this, ends, ops);
}

void ExecutionPlan::requireKernels() const {
  for (const Item &item : items)
    if (item.kind == Kind::Op && lacksKernel(*item.node))
      failAt(*item.node, "TensorFlow has no kernel for its dtypes");
}

std::vector<const Node *> nodesNeededBy(const ExecutionPlan::Ends &ends) {
  Feeds feeds(ends.feeds);
  llvm::DenseSet<const Node *> seen;
  std::vector<const Node *> nodes;
  auto needNode = [&](const Node *node) {
    if (!feeds.of(*node) && seen.insert(node).second)
      nodes.push_back(node);
  };
  auto needValue = [&](const Value *value) {
    if (!feeds.of(*value))
      needNode(value->node);
  };
  llvm::for_each(ends.fetches, needValue);
  llvm::for_each(ends.targets, needNode);
  for (std::size_t next = 0; next < nodes.size(); ++next) { // NOLINT(modernize-loop-convert)
    const Node &node = *nodes[next];
    for (const Input &input : node.inputs)
      needValue(input.value);
    llvm::for_each(node.controls, needNode);
  }
  llvm::sort(nodes, [](const Node *a, const Node *b) { return a->id < b->id; });
  return nodes;
}

static ExecutionPlan::Ends outputsOf(const Body &body) {
  ExecutionPlan::Ends ends;
  for (const Node *argument : body.arguments)
    ends.feeds.push_back(argument->outputs.data());
  if (!body.result)
    return ends;
  for (const Input &result : body.result->inputs)
    ends.fetches.push_back(result.value);
  ends.targets.push_back(body.result);
  return ends;
}

ExecutionPlan::Ends endsOf(const Body &body, const SourceFormat &traits) {
  ExecutionPlan::Ends ends = outputsOf(body);
  // TensorFlow keeps the stateful nodes of a FunctionDef, whether or not a result needs them.
  if (traits.namesAreKeys && body.result)
    for (const Node *node : body.nodes)
      if (node->op->isStateful && node->isOp())
        ends.targets.push_back(node);
  return ends;
}

ExecutionPlan::Ends endsOf(const Body &body, const SourceFormat &traits, const Node &caller) {
  return prunesCallee(caller) ? outputsOf(body) : endsOf(body, traits);
}

// A partitioned call, and a call or control flow op that asks to be lowered, is inlined as a
// multi-device function (common_runtime/lower_function_call_op.cc).
bool prunesCallee(const Node &caller) {
  const OpDef &op = *caller.op;
  bool isPartitioned = op.origin != OpDef::Origin::Function &&
                       op.semantics.call == CallKind::Once && op.semantics.spansDevices;
  return isPartitioned || caller.boolAttribute("_lower_as_multi_device_function") == true ||
         caller.boolAttribute("_lower_using_switch_merge") == true;
}

bool writesOperand(const Node &node) {
  return node.is(ops::InplaceUpdate, ops::InplaceAdd, ops::InplaceSub);
}

ExecutionPlan::Impact impactOf(const Node &node) {
  if (writesOperand(node))
    return ExecutionPlan::Impact::ChangesObject;
  const OpSchema &semantics = node.op->semantics;
  bool takesHandle = llvm::any_of(node.inputs, [](const Input &input) {
    return input.wantsRef() || input.value->isResource();
  });
  if (!takesHandle || semantics.role != Role::Compute || !isWrite(semantics.effects[0]))
    return ExecutionPlan::Impact::None;
  bool isVariable =
      semantics.takes == StateKind::None || semantics.takes == StateKind::ResourceVariable;
  return isVariable ? ExecutionPlan::Impact::ChangesVariable : ExecutionPlan::Impact::ChangesObject;
}

bool canRun(const Node &node, const OpLibrary &ops) {
  return !node.isOp() || node.role() == Role::Placeholder || kindOf(node) != Kind::Op ||
         ops.find(*node.op);
}

} // namespace tftidy::backend
