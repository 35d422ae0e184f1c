#include "verify/StepDiscovery.h"

#include "backend/executor/Session.h"
#include "verify/Renamings.h"

namespace tftidy::backend {
namespace {

using Need = StepTemplate::Need;
using Purpose = StepTemplate::Purpose;

/// Bounded, as each step costs a traversal of its subgraph and a run.
constexpr std::size_t mostSinkSteps = 400;

bool isSave(const Node *node) { return node->has(Trait::Saves); }

bool isAssignment(const Node &node) {
  return !node.call && node.op->semantics.effects[0] == Effect::Assign;
}

bool isPlainRead(const Node &node) {
  return node.role() == Role::Identity && node.controls.empty() && node.inputs.size() == 1 &&
         isVariable(*node.inputs.front().value->node);
}

/// True for a change of a variable that is not its initialiser.
bool trains(const Node *node) { return changesVariables(node) && !isInitializer(node); }

bool fillsTable(const Node *node) {
  return isAssignment(*node) && node->op->semantics.takes == StateKind::Table;
}

class Finder {
public:
  Finder(const NameResolver &original, const NameResolver &fixed, const Changes &changes)
      : original(original), fixed(fixed), graph(original.graph), changes(changes),
        isReached(graph) {}

  void addGraph(llvm::ArrayRef<Step> steps) {
    for (const Step &step : steps)
      if (step.kind != Step::Kind::Sink)
        addDeclared(step);
    bool declaresWork = llvm::any_of(
        candidates, [](const StepTemplate &d) { return d.purpose == Purpose::Repeat; });
    StepTemplate rest{Purpose::Observe, {.title = "the other outputs"}};
    for (const Step &step : steps)
      if (step.kind == Step::Kind::Sink)
        addSink(*step.roots.front(), declaresWork, rest);
    if (!initializers.step.fetches.empty() || !initializers.step.targets.empty())
      candidates.push_back(std::move(initializers));
    if (!rest.step.fetches.empty() || !rest.step.targets.empty()) {
      if (!declaresWork)
        rest = {Purpose::Repeat, std::move(rest.step), Need::IfUncovered};
      if (candidates.empty())
        rest.step.title = "the outputs";
      candidates.push_back(std::move(rest));
    }
    for (StepTemplate *omitted : {&unnamed, &surplus})
      if (!omitted->roots.empty())
        candidates.push_back(std::move(*omitted));
  }

  void addFunction(const Body &body) {
    auto visibility = body.source->getAttrOfType<mlir::StringAttr>("sym_visibility");
    if ((visibility && visibility == "private") || original.findBody(body.functionName) != &body ||
        body.source->hasAttr("tf_saved_model.initializer_type"))
      return;
    ScenarioStep step{.title = displayName(body), .function = body.functionName.str()};
    for (auto [index, result] : llvm::enumerate(body.result->inputs))
      if (canCompare(*result.value))
        step.fetches.push_back(NameResolver::nameOfResult(body, index));
    candidates.push_back({Purpose::Repeat, std::move(step), Need::Always});
  }

  std::vector<StepTemplate> candidates;

private:
  static bool canCompare(const Value &value) {
    std::optional<DType> dtype = findDType(value.dtype);
    return dtype && !holdsObjects(*dtype) && value.node->op->semantics.makes == StateKind::None;
  }

  /// Marks what `roots` need, and says whether that holds a change that was not reached before.
  bool reach(llvm::ArrayRef<const Node *> roots) {
    bool hasFoundChange = false;
    llvm::SmallVector<const Node *> pending(roots);
    while (!pending.empty()) {
      const Node &node = *pending.pop_back_val();
      if (isReached[node])
        continue;
      isReached[node] = true;
      hasFoundChange |= changes.contains(node);
      node.forEachPredecessor([&](const Node &before) { pending.push_back(&before); });
      if (node.call)
        for (const Invocation &invocation : node.call->invocations)
          if (invocation.body)
            llvm::append_range(pending, invocation.body->nodes);
    }
    return hasFoundChange;
  }

  /// Fetches what the node gives, or else runs it. False if a step cannot name it.
  bool addRoot(const Node &node, ScenarioStep &step) const {
    if (!node.hasName || original.findNode(*node.body, node.name) != &node)
      return false;
    const Body *other = fixed.findBody("");
    bool isFetched = false;
    for (const Value &output : isConditional(node) ? llvm::ArrayRef<Value>() : node.outputs) {
      std::string name = original.nameOf(output);
      const Value *counterpart =
          other ? fixed.findValue(*other, Renamings(original, fixed).follow("", name)) : nullptr;
      // An If does not tell which branch it took.
      if (node.role() == Role::Merge && output.port == 1 && !counterpart)
        continue;
      // After a migration, a node that gave a ref may give only a resource handle.
      if (canCompare(output) && (!output.isRef() || (counterpart && canCompare(*counterpart)))) {
        step.fetches.push_back(name);
        isFetched = true;
      }
    }
    if (!isFetched)
      step.targets.push_back(node.name.str());
    return true;
  }

  void addDeclared(const Step &declared) {
    StepTemplate candidate{Purpose::Repeat, {}, Need::Always};
    switch (declared.kind) {
    case Step::Kind::Signature:
      reach(declared.roots);
      return addSignature(declared.name);
    case Step::Kind::Training:
      candidate.step.title = "training op " + displayName(*declared.roots.front());
      break;
    case Step::Kind::Save:
      candidate = {Purpose::Save, {.title = "saving"}};
      break;
    case Step::Kind::Restore:
      candidate = {Purpose::Reset, {.title = "restoring what was saved"}};
      break;
    case Step::Kind::Initialise:
      candidate = {Purpose::Prepare,
                   {.title = "initialiser " + displayName(*declared.roots.front())}};
      break;
    default:
      candidate.step.title = "the fetches";
    }
    reach(declared.roots);
    if (declared.kind == Step::Kind::Initialise && graph.traits.isLoadedAsAWhole)
      return;
    for (const Node *root : declared.roots)
      addRoot(*root, candidate.step);
    candidates.push_back(std::move(candidate));
  }

  void addSignature(llvm::StringRef name) {
    auto found = original.signatures.find(name.str());
    if (found == original.signatures.end())
      return;
    ScenarioStep step{.title = "signature " + quote(name), .signature = name.str()};
    const Body &body = *original.findBody("");
    for (const auto &[key, tensor] : found->second.inputs)
      step.feeds.push_back({key, {}});
    for (const auto &[key, tensor] : found->second.outputs) {
      const Value *value = original.findValue(body, tensor);
      (value && (value->isRef() || canCompare(*value)) ? step.fetches : step.targets)
          .push_back(key);
    }
    candidates.push_back({Purpose::Repeat, std::move(step), Need::Always});
  }

  void addSink(const Node &sink, bool declaresWork, StepTemplate &rest) {
    // A fix may drop a read that nothing used, or move a node into the function of an If or a
    // While. A lone source computes nothing.
    const Body *other = fixed.findBody("");
    if ((sink.inputs.empty() && sink.controls.empty() && !changes.contains(sink)) ||
        isVariable(sink) || sink.role() == Role::Placeholder || !other ||
        (sink.hasName && !fixed.findNode(*other, sink.name) &&
         (isPlainRead(sink) || isNested(sink))))
      return;
    bool reachesChange = reach(&sink);
    bool mayFillTable = sink.outputs.empty();
    if (declaresWork && !reachesChange && !mayFillTable)
      return;
    if (!sink.hasName || original.findNode(*sink.body, sink.name) != &sink)
      return unnamed.roots.push_back(&sink);
    if (++sinkCount > mostSinkSteps * 10)
      return surplus.roots.push_back(&sink);

    std::vector<const Node *> nodes = nodesRunBy(graph, {.targets = {&sink}});
    StepTemplate candidate{Purpose::Repeat, {.title = displayName(sink)}};
    if (llvm::any_of(nodes, isRestore) || llvm::any_of(nodes, isInitializer))
      candidate.purpose = Purpose::Reset;
    else if (llvm::any_of(nodes, isSave))
      candidate.purpose = Purpose::Save;
    else if (llvm::any_of(nodes, fillsTable))
      candidate.purpose = Purpose::Prepare;
    if (declaresWork && !reachesChange && candidate.purpose != Purpose::Prepare)
      return;
    // Nothing declares the training ops of a bare graph, or those that were written by hand.
    if (llvm::none_of(nodes, isRestore) &&
        (llvm::any_of(nodes, trains) || (!declaresWork && candidate.purpose == Purpose::Repeat)))
      candidate.need = Need::IfUncovered;
    bool hasEffects = llvm::any_of(nodes, changesTableOrQueue);
    if (candidate.purpose == Purpose::Repeat && !hasEffects && !changesVariables(nodes))
      addRoot(sink, rest.step);
    else if (isInitializer(&sink) && llvm::none_of(nodes, isRestore))
      addRoot(sink, initializers.step);
    else if (candidates.size() >= mostSinkSteps)
      surplus.roots.push_back(&sink);
    else if (addRoot(sink, candidate.step))
      candidates.push_back(std::move(candidate));
  }

  const NameResolver &original;
  const NameResolver &fixed;
  const Graph &graph;
  const Changes &changes;
  NodeMap<bool> isReached;
  StepTemplate initializers{Purpose::Reset, {.title = "the initialisers that nothing groups"}};
  StepTemplate unnamed{Purpose::Observe,
                       {.title = "the outputs that have no name of their own"},
                       Need::IfUncovered,
                       "a step cannot name them"};
  StepTemplate surplus{Purpose::Observe,
                       {.title = "the remaining outputs"},
                       Need::IfUncovered,
                       "there are too many; name the steps with --scenario"};
  std::size_t sinkCount = 0;
};

} // namespace

std::vector<StepTemplate> discoverSteps(const NameResolver &original, const NameResolver &fixed,
                                        const Steps &steps, const Changes &changes) {
  Finder finder(original, fixed, changes);
  for (const Body &body : original.graph.bodies) {
    if (body.kind == BodyKind::Graph && original.findBody("") == &body)
      finder.addGraph(steps.of(body));
    else if (body.kind == BodyKind::Function && body.result)
      finder.addFunction(body);
  }
  return std::move(finder.candidates);
}

const Node *initializerOf(const Node &variable) {
  if (!isVariable(variable))
    return nullptr;
  const Node *first = nullptr;
  for (const Use &use : variable.outputs.front().uses) {
    const Node &user = *use.node;
    if (use.index != 0 || !isAssignment(user) || user.inputs.size() != 2 || !user.hasName)
      continue;
    // TensorFlow names it after the variable. A fix may move the name to a read that follows it.
    if (user.name.starts_with(formatMessage("{0}/Assign", variable.name)))
      return &user;
    const Node &source = *user.inputs[1].value->node;
    if (!first && user.controls.empty() &&
        (source.role() == Role::Constant || source.op->semantics.takesShape))
      first = &user;
  }
  return first;
}

bool isInitializer(const Node *node) {
  return isAssignment(*node) && !node->inputs.empty() &&
         initializerOf(*node->inputs.front().value->node) == node;
}

bool isConditional(const Node &node) {
  llvm::DenseSet<const Node *> seen;
  llvm::SmallVector<const Node *> pending = {&node};
  while (!pending.empty()) {
    const Node &next = *pending.pop_back_val();
    if (next.role() == Role::Switch || next.role() == Role::Enter)
      return true;
    if (next.role() != Role::Merge && next.role() != Role::Exit && seen.insert(&next).second)
      next.forEachPredecessor([&](const Node &before) { pending.push_back(&before); });
  }
  return false;
}

// Any path to the node will do, as each value enters a branch or a frame through a Switch or an
// Enter.
bool isNested(const Node &node) {
  llvm::DenseSet<const Node *> seen;
  int closed = 0;
  for (const Node *next = &node; next && seen.insert(next).second;) {
    const Node *before = !next->inputs.empty()     ? next->inputs.front().value->node
                         : !next->controls.empty() ? next->controls.front()
                                                   : nullptr;
    Role role = next->role();
    // A loop's own Switch and Merge cancel out.
    closed += role == Role::Merge || role == Role::Exit     ? 1
              : role == Role::Switch || role == Role::Enter ? -1
                                                            : 0;
    if (closed < 0)
      return true;
    next = before;
  }
  return false;
}

bool isRestore(const Node *node) { return node->has(Trait::Restores); }

bool changesTableOrQueue(const Node *node) {
  const OpSchema &semantics = node->op->semantics;
  return (semantics.takes == StateKind::Table || semantics.takes == StateKind::Queue) &&
         isWrite(semantics.effects[0]);
}

bool changesVariables(llvm::ArrayRef<const Node *> nodes) {
  return llvm::any_of(nodes, [](const Node *node) {
    return !node->call && impactOf(*node) == ExecutionPlan::Impact::ChangesVariable;
  });
}

} // namespace tftidy::backend
