#include "prover/order/MustOrder.h"

#include "analyzer/order/Steps.h"
#include "analyzer/structure/CallGraph.h"
#include "prover/order/Guards.h"

#include "llvm/ADT/SetVector.h"

#include <queue>

namespace tftidy::prover {
namespace {

/// How far back from a Merge to look for what all its inputs need. Beyond it, a search decides.
constexpr std::size_t largestBranch = 128;
/// Each round drops some loop variables from the chains; after these, all are dropped.
constexpr unsigned mostRounds = 8;

/// These two run, and run alive, though some of their inputs are dead or have not come.
bool needsAllInputs(const Node &node) {
  return node.role() != Role::Merge && node.role() != Role::ControlTrigger;
}

/// The input of a loop's Merge that has that role, if the Merge has an Enter, a NextIteration and
/// nothing else.
const Value *loopInput(const Node &merge, Role role) {
  if (merge.role() != Role::Merge || merge.inputs.size() != 2)
    return nullptr;
  const Value *enter = merge.inputs[0].value;
  const Value *next = merge.inputs[1].value;
  if (enter->node->role() != Role::Enter)
    std::swap(enter, next);
  if (enter->node->role() != Role::Enter || next->node->role() != Role::NextIteration)
    return nullptr;
  return role == Role::Enter ? enter : next;
}

} // namespace

bool hasBackEdge(const Node &merge) {
  return llvm::any_of(merge.inputs,
                      [&](const Input &input) { return isBackEdge(*input.value->node, merge); });
}

MustOrder::MustOrder(const Side &side)
    : side(side), topology(side.analyses.get<Topology>()), frames(side.analyses.get<Frames>()),
      budget(side.analyses.get<WorkBudget>()), firstVertex(side.graph), hasMerges(side.graph),
      followsLoop(side.graph), guards(side.graph),
      descendants(topology.edges(), Walk::Direction::Forward) {
  Vertex count = 0;
  for (const Body &body : side.graph.bodies)
    firstVertex[body] = std::exchange(count, count + body.nodes.size());
  findLoopVariables();

  // Assume that every loop variable is a chain, and drop those that then cannot be shown to be.
  for (unsigned round = 1;; ++round) {
    computeGuards();
    buildNeeds();
    std::size_t before = chainedMerges.size();
    for (auto &[loop, variables] : chains)
      llvm::erase_if(variables, [&](Carried variable) {
        return (round >= mostRounds || !needs(*variable.next, *variable.merge)) &&
               chainedMerges.erase(variable.merge);
      });
    if (chainedMerges.size() == before)
      break;
  }
}

void MustOrder::findLoopVariables() {
  for (const Node *node : side.graph.nodes) {
    if (node->role() == Role::Enter && node->intAttribute("parallel_iterations") != 1)
      overlapping.insert(frames.of(*node));
    if (node->role() != Role::Merge)
      continue;
    hasMerges[*node->body] = true;
    if (const Value *next = loopInput(*node, Role::NextIteration); next && loopOf(*node)) {
      chains[loopOf(*node)].push_back({node, next->node});
      chainedMerges.insert(node);
    }
  }
}

const Frame *MustOrder::loopOf(const Node &node) const {
  const Frame *frame = frames.of(node);
  if (frame && node.role() == Role::Enter)
    frame = frame->parent;
  return frame && frame->parent ? frame : nullptr;
}

bool MustOrder::isInside(const Node &node, const Frame &loop) const {
  const Frame *frame = loopOf(node);
  while (frame && frame != &loop)
    frame = frame->parent;
  return frame != nullptr;
}

Term MustOrder::guardOf(const Value &value) const {
  const Node &node = *value.node;
  if (side.fed.contains(&value))
    return Term::None;
  if (node.role() != Role::Switch || side.isAnchor(node) || node.inputs.size() != 2)
    return guards[node];
  return conjoin(guards[node], branchTo(value, side), side.terms);
}

Term MustOrder::guardAtMerge(const Node &merge) const {
  if (hasBackEdge(merge))
    return chainedMerges.contains(&merge) ? guardOf(*loopInput(merge, Role::Enter)) : Term::None;
  std::optional<Term> common;
  for (const Input &input : merge.inputs)
    common =
        common ? commonPart(*common, guardOf(*input.value), side.terms) : guardOf(*input.value);
  return common.value_or(Term::None);
}

void MustOrder::computeGuards() {
  for (const Body &body : side.graph.bodies) {
    for (const Node *node : topology.order(body)) {
      node->forEachPredecessor([&](const Node &from) {
        if (followsLoop[from] || isBackEdge(from, *node))
          followsLoop[*node] = true;
      });
      Term guard = node->role() == Role::Merge ? guardAtMerge(*node) : Term::None;
      // What ends a body also runs if some of its control inputs are dead.
      if (needsAllInputs(*node) && node->isOp()) {
        for (const Input &input : node->inputs)
          guard = conjoin(guard, guardOf(*input.value), side.terms);
        for (const Node *control : node->controls)
          guard = conjoin(guard, guards[*control], side.terms);
      }
      if (node->role() == Role::Exit && !node->inputs.empty())
        if (const Frame *loop = frames.of(*node->inputs[0].value->node))
          guard = outsideLoop(guard, side.terms.borrowedText(loop->name), side.terms);
      guards[*node] = node->role() == Role::NextIteration ? Term::None : guard;
    }
  }
}

/// The nodes outside a cond that each of its branches needs, and so the Merge as well.
llvm::SmallVector<const Node *> MustOrder::neededByEveryInput(const Node &merge) const {
  llvm::SmallVector<const Node *> common;
  for (const Input &input : merge.inputs) {
    if (side.fed.contains(input.value))
      return {};
    llvm::SmallSetVector<const Node *, 16> seen;
    seen.insert(input.value->node);
    for (std::size_t next = 0; next < seen.size() && seen.size() < largestBranch; ++next) {
      const Node &node = *seen[next];
      bool isOutside = guards[node] == guards[merge] && node.role() != Role::Switch;
      if (isOutside || !needsAllInputs(node) || node.role() == Role::NextIteration)
        continue;
      for (const Input &from : node.inputs.take_front(largestBranch))
        if (!side.fed.contains(from.value))
          seen.insert(from.value->node);
      seen.insert_range(node.controls.take_front(largestBranch));
    }
    if (&input == merge.inputs.begin())
      common.assign(seen.begin(), seen.end());
    llvm::erase_if(common, [&](const Node *node) { return !seen.contains(node); });
  }
  return common;
}

void MustOrder::buildNeeds() {
  std::vector<std::pair<const Node *, const Node *>> intoMerges;
  for (const Node *node : side.graph.nodes) {
    if (chainedMerges.contains(node))
      intoMerges.emplace_back(loopInput(*node, Role::Enter)->node, node);
    else if (node->role() == Role::Merge && !hasBackEdge(*node))
      for (const Node *from : neededByEveryInput(*node))
        intoMerges.emplace_back(from, node);
  }

  auto listEdges = [&](Digraph::AddEdge addEdge) {
    auto add = [&](const Node &from, const Node &to) {
      if (from.role() != Role::NextIteration)
        addEdge(vertexOf(from), vertexOf(to));
    };
    for (auto [from, to] : intoMerges)
      add(*from, *to);
    for (const Node *node : side.graph.nodes) {
      if (!needsAllInputs(*node))
        continue;
      for (const Input &input : node->inputs)
        if (!side.fed.contains(input.value))
          add(*input.value->node, *node);
      for (const Node *control : node->controls)
        add(*control, *node);
    }
  };
  needed.emplace(Digraph(side.graph.nodes.size(), listEdges), budget);
}

bool MustOrder::needs(const Node &later, const Node &earlier) {
  return needed->reaches(vertexOf(earlier), vertexOf(later));
}

bool MustOrder::hasPath(const Node &from, const Node &to) {
  auto listEdges = [&](Digraph::AddEdge addEdge) {
    for (const Node *node : side.graph.nodes)
      node->forEachPredecessor([&](const Node &source) {
        if (!isBackEdge(source, *node))
          addEdge(vertexOf(source), vertexOf(*node));
      });
  };
  if (!paths)
    paths.emplace(Digraph(side.graph.nodes.size(), listEdges), budget);
  return paths->reaches(vertexOf(from), vertexOf(to));
}

bool MustOrder::mayLeadTo(const Node &earlier, const Node &later) {
  if (hasPath(earlier, later))
    return true;
  if (!followsLoop[later] || earlier.body != later.body)
    return false;
  // Only a walk sees the paths that go round a loop.
  descendants.restart();
  descendants.visit(earlier.id);
  while (std::optional<Vertex> next = descendants.next()) {
    if (*next == later.id || !budget.spend())
      return true;
    descendants.visit(*next);
  }
  return false;
}

bool MustOrder::mayRunTogether(const Node &first, const Node &second) {
  if (first.body != second.body)
    return false;
  // A call may run all that is in a function, whether or not a result needs it.
  auto &steps = side.analyses.get<Steps>();
  if (side.analyses.get<CallGraph>().isCalled(*first.body) || steps.sharedBy(first, second))
    return true;
  // In an MLIR graph, what the function's result does not need can still be run by its name.
  if (!first.body->result)
    return false;
  auto [entry, isNew] = spareSinks.try_emplace(first.body);
  if (isNew)
    llvm::copy_if(first.body->nodes, std::back_inserter(entry->second), [&](const Node *node) {
      return !steps.isRun(*node) && topology.edges().successors(node->id).empty();
    });
  return llvm::any_of(entry->second, [&](const Node *sink) {
    return mayLeadTo(first, *sink) && mayLeadTo(second, *sink);
  });
}

bool MustOrder::areExclusive(const Node &first, const Node &second) const {
  return exclude(guards[first], guards[second], side.terms);
}

bool MustOrder::isBefore(const Node &earlier, const Node &later) {
  if (&earlier == &later || earlier.body != later.body)
    return false;
  if (const Frame *loop = loopOf(earlier); loop && !isInside(later, *loop))
    return llvm::any_of(llvm::to_vector(exitsAfter(earlier, *loop)),
                        [&](const Node *exit) { return exit == &later || isBefore(*exit, later); });
  return needs(later, earlier) || (hasMerges[*later.body] && isBeforeThroughMerges(earlier, later));
}

/// Marks, in topological order, the nodes that are after `earlier` if they are alive. A Merge is,
/// if each of its inputs is or excludes `earlier`.
bool MustOrder::isBeforeThroughMerges(const Node &earlier, const Node &later) {
  llvm::DenseSet<const Node *> after = {&earlier};
  auto isAfter = [&](const Input &input) {
    return after.contains(input.value->node) && !side.fed.contains(input.value);
  };
  auto follows = [&](const Node &node) {
    if (needsAllInputs(node))
      return llvm::any_of(node.inputs, isAfter) ||
             llvm::any_of(node.controls, [&](const Node *from) { return after.contains(from); });
    if (llvm::any_of(node.controls, [&](const Node *from) { return needs(*from, earlier); }))
      return true;
    if (chainedMerges.contains(&node))
      return isAfter({loopInput(node, Role::Enter), {}});
    return node.role() == Role::Merge && !hasBackEdge(node) &&
           llvm::all_of(node.inputs, [&](const Input &input) {
             return isAfter(input) || exclude(guards[earlier], guardOf(*input.value), side.terms);
           });
  };

  llvm::ArrayRef<const Node *> order = topology.order(*earlier.body);
  std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> pending;
  llvm::DenseSet<Vertex> queued;
  auto addSuccessors = [&](const Node &node) {
    if (node.role() == Role::NextIteration)
      return;
    for (Vertex id : topology.edges().successors(node.id))
      if (topology.position(id) <= topology.position(later) &&
          hasPath(*side.graph.nodes[id], later) && queued.insert(id).second)
        pending.push(topology.position(id));
  };
  for (addSuccessors(earlier); !pending.empty() && budget.spend();) {
    const Node &node = *order[pending.top()];
    pending.pop();
    if (!follows(node))
      continue;
    if (&node == &later || (!needsAllInputs(node) && needs(later, node)))
      return true;
    after.insert(&node);
    addSuccessors(node);
  }
  return false;
}

bool MustOrder::isBeforeLaterIterations(const Node &earlier, const Node &later, const Frame &loop) {
  return isSequential(loop) || llvm::any_of(chains.lookup(&loop), [&](Carried variable) {
           return needs(later, *variable.merge) && isBefore(earlier, *variable.next);
         });
}

/// The Exits of the node's own loop that come after it has run for the last time.
llvm::ArrayRef<const Node *> MustOrder::exitsAfter(const Node &node, const Frame &loop) {
  if (auto known = exits.find(&node); known != exits.end())
    return known->second;
  llvm::SmallVector<const Node *, 2> merges;
  for (Carried variable : chains.lookup(&loop))
    if (!isSequential(loop) && isBefore(node, *variable.next))
      merges.push_back(variable.merge);

  llvm::SmallVector<const Node *, 2> found;
  for (const Node *exit : loop.exits) {
    bool followsLastIteration =
        needs(*exit, node) || llvm::any_of(exit->inputs, [&](const Input &input) {
          return exclude(guards[node], guardOf(*input.value), side.terms);
        });
    auto isNeeded = [&](const Node *merge) { return needs(*exit, *merge); };
    if (followsLastIteration && (isSequential(loop) || llvm::any_of(merges, isNeeded)))
      found.push_back(exit);
  }
  return exits[&node] = std::move(found);
}

} // namespace tftidy::prover
