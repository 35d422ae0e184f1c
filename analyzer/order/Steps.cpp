#include "analyzer/order/Steps.h"

#include "analyzer/structure/DataflowSolver.h"
#include "analyzer/structure/Loader.h"
#include "analyzer/structure/Names.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSwitch.h"

#include <bit>

namespace tftidy {
namespace {

std::optional<Step::Kind> kindOfStep(const Reference &reference) {
  using Kind = Step::Kind;
  switch (reference.kind) {
  case ReferenceKind::SignatureInput:
  case ReferenceKind::SignatureOutput:
    return llvm::StringSwitch<Kind>(reference.owner)
        .Case("__saved_model_init_op", Kind::Initialise)
        .Case("__saved_model_train_op", Kind::Training)
        .Default(Kind::Signature);
  case ReferenceKind::SaverSave:
    return Kind::Save;
  case ReferenceKind::SaverRestore:
    return Kind::Restore;
  case ReferenceKind::CollectionEntry:
    return llvm::StringSwitch<std::optional<Kind>>(reference.owner)
        .Cases({"train_op", "saved_model_train_op"}, Kind::Training)
        .Cases({"saved_model_main_op", "legacy_init_op", "init_op", "local_init_op"},
               Kind::Initialise)
        .Default(std::nullopt);
  default:
    return std::nullopt;
  }
}

} // namespace

Steps::Steps(Analyses &analyses)
    : graph(analyses.graph), topology(analyses.get<Topology>()), budget(analyses.get<WorkBudget>()),
      steps(graph), declaredSteps(graph), masks(graph.nodes.size()),
      fromFirst(topology.edges(), Walk::Direction::Forward),
      fromSecond(topology.edges(), Walk::Direction::Forward),
      fromRoots(topology.edges(), Walk::Direction::Backward) {
  addFetches(analyses);
  addDeclared();
  for (const Body &body : graph.bodies) {
    for (const Step &step : steps[body])
      askedFor.insert_range(step.roots);
    if (body.result)
      steps[body].push_back({Step::Kind::Result, body.functionName, {body.result}, {}});
    else
      addSinks(body);
    computeMasks(body);
  }
}

void Steps::addFetches(Analyses &analyses) {
  for (const std::string &text : analyses.assumptions.fetches) {
    const Node *node = analyses.get<Names>().findFetch(text);
    if (!node)
      continue;
    std::vector<Step> &own = steps[*node->body];
    if (own.empty())
      own.push_back({.kind = Step::Kind::Fetch});
    own.front().roots.push_back(node);
  }
}

void Steps::addDeclared() {
  llvm::DenseMap<llvm::StringRef, std::size_t> signatures;
  Loader loader(graph);
  for (const Reference &reference : graph.references) {
    std::optional<Step::Kind> kind = kindOfStep(reference);
    if (!kind || reference.node->kind == NodeKind::Missing)
      continue;
    if (kind == Step::Kind::Initialise && graph.traits.isLoadedAsAWhole &&
        !llvm::is_contained(loader.initOps, &reference))
      continue;
    std::vector<Step> &own = steps[*reference.node->body];
    bool isInput = reference.kind == ReferenceKind::SignatureInput;
    std::size_t index = own.size();
    if (isInput || reference.kind == ReferenceKind::SignatureOutput)
      index = signatures.try_emplace(reference.owner, index).first->second;
    if (index == own.size())
      own.push_back({.kind = *kind, .name = reference.owner});

    if (!isInput)
      own[index].roots.push_back(reference.node);
    else if (!reference.node->outputs.empty())
      own[index].feeds.push_back(reference.value ? reference.value
                                                 : reference.node->outputs.data());
  }
}

void Steps::addSinks(const Body &body) {
  struct Sink {
    const Node *node;
    std::size_t edgeCount;
  };
  const Digraph &edges = topology.edges();
  std::vector<Sink> sinks;
  for (const Node *node : body.nodes)
    if (edges.successors(node->id).empty() && node->isOp() && !isAskedFor(*node))
      sinks.push_back({node, edges.predecessors(node->id).size()});

  // Groups such as `init` meet the most nodes, so they gain the most from a bit of their own.
  llvm::stable_sort(sinks, [](const Sink &a, const Sink &b) { return a.edgeCount > b.edgeCount; });
  steps[body].reserve(steps[body].size() + sinks.size());
  for (const Sink &sink : sinks)
    steps[body].push_back({Step::Kind::Sink, sink.node->name, {sink.node}, {}});
}

void Steps::computeMasks(const Body &body) {
  for (auto [index, step] : llvm::enumerate(steps[body])) {
    if (step.kind != Step::Kind::Sink && index < exactSteps)
      declaredSteps[body] |= Mask{1} << index;
    for (const Node *root : step.roots) {
      masks[root->id] |= index < exactSteps ? Mask{1} << index : laterSteps;
      if (index >= exactSteps)
        laterStepsByRoot[root->id].push_back(&step);
    }
  }

  // A step runs a node if it runs one of its successors.
  solveToFixpoint<Dataflow::Backward>(graph, topology, body, [&](const Node &node) {
    Mask before = masks[node.id];
    for (Vertex user : topology.edges().successors(node.id))
      masks[node.id] |= masks[user];
    return masks[node.id] != before;
  });
}

const Step *Steps::sharedBy(const Node &first, const Node &second) {
  Mask common = masks[first.id] & masks[second.id];
  if (common == 0)
    return nullptr;
  if (common == laterSteps)
    return searchLaterSteps(first, second);
  return &steps[*first.body][std::countr_zero(common)];
}

bool Steps::alwaysRunsWith(const Node &first, const Node &second) const {
  return (masks[first.id] & (~masks[second.id] | laterSteps)) == 0;
}

const Step *Steps::searchLaterSteps(const Node &first, const Node &second) {
  // List the steps of whichever node has fewer descendants, and try the other node against each.
  fromFirst.restart();
  fromSecond.restart();
  fromFirst.visit(first.id);
  fromSecond.visit(second.id);
  Walk *walk = &fromFirst;
  while (std::optional<Vertex> next = walk->next()) {
    if (!budget.spend())
      return nullptr;
    if (masks[*next] & laterSteps)
      walk->visit(*next);
    walk = walk == &fromFirst ? &fromSecond : &fromFirst;
  }

  const Node &other = walk == &fromFirst ? second : first;
  std::vector<const Step *> candidates;
  for (Vertex id : walk->seen())
    if (auto found = laterStepsByRoot.find(id); found != laterStepsByRoot.end())
      llvm::append_range(candidates, found->second);
  auto shared = llvm::find_if(candidates, [&](const Step *step) { return runs(*step, other); });
  return shared == candidates.end() ? nullptr : *shared;
}

bool Steps::runs(const Step &step, const Node &node) {
  if (std::size_t index = &step - steps[*node.body].data(); index < exactSteps)
    return (masks[node.id] >> index & 1) != 0;
  fromFirst.restart();
  fromRoots.restart();
  fromFirst.visit(node.id);
  for (const Node *root : step.roots)
    fromRoots.visit(root->id);
  if (fromRoots.hasSeen(node.id))
    return true;

  Walk *walk = &fromFirst;
  Walk *other = &fromRoots;
  while (std::optional<Vertex> next = walk->next()) {
    if (other->hasSeen(*next))
      return true;
    if (!budget.spend())
      break;
    walk->visit(*next);
    std::swap(walk, other);
  }
  return false;
}

NodeMap<bool> Steps::nodesRunBy(llvm::ArrayRef<const Step *> selected) const {
  llvm::DenseSet<const Value *> fed;
  NodeMap<bool> isReached(graph);
  std::vector<const Node *> pending;
  auto reach = [&](const Node *node) {
    if (!isReached[*node])
      pending.push_back(node);
    isReached[*node] = true;
  };
  for (const Step *step : selected) {
    fed.insert_range(step->feeds);
    llvm::for_each(step->roots, reach);
  }
  while (!pending.empty()) {
    const Node &node = *pending.back();
    pending.pop_back();
    for (const Input &input : node.inputs)
      if (!fed.contains(input.value))
        reach(input.value->node);
    llvm::for_each(node.controls, reach);
  }
  return isReached;
}

} // namespace tftidy
