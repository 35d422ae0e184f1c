#include "analyzer/order/Branches.h"

#include "analyzer/state/Views.h"

namespace tftidy {
namespace {

/// Far more than conds ever nest. Without a limit, a chain of Switch nodes would be quadratic.
constexpr std::size_t mostConditions = 64;

} // namespace

Branches::Branches(Analyses &analyses) : conditions(analyses.graph) {
  const Graph &graph = analyses.graph;
  if (llvm::none_of(graph.nodes, [](const Node *node) { return node->role() == Role::Switch; }))
    return;
  const Topology &topology = analyses.get<Topology>();
  for (const Body &body : graph.bodies)
    for (const Node *node : topology.order(body))
      conditions[*node] = compute(*node, topology);
}

Branches::Conditions Branches::of(const Value &value) {
  const Node &node = *value.node;
  if (node.role() != Role::Switch || node.inputs.size() != 2)
    return conditions[node];
  const Value &predicate = lookThroughCopies(*node.inputs[1].value);
  Condition taken{predicate.id, value.port};
  // Every loop ends, so what follows it excludes nothing.
  if (predicate.node->role() == Role::LoopCond && taken.outcome == 0)
    return conditions[node];
  return unite(conditions[node], llvm::ArrayRef(taken).copy(storage));
}

Branches::Conditions Branches::compute(const Node &node, const Topology &topology) {
  // These run even when what they wait for is dead.
  if (node.role() == Role::ControlTrigger || node.kind == NodeKind::Join)
    return {};

  bool isMerge = node.role() == Role::Merge;
  std::optional<Conditions> result;
  for (const Input &input : node.inputs) {
    if (!topology.pointsForward(*input.value->node, node))
      continue;
    Conditions more = of(*input.value);
    if (result)
      more = isMerge ? intersect(*result, more) : unite(*result, more);
    result = more;
  }
  if (!isMerge)
    for (const Node *control : node.controls)
      if (topology.pointsForward(*control, node))
        result = unite(result.value_or(Conditions()), conditions[*control]);
  return result.value_or(Conditions());
}

Branches::Conditions Branches::unite(Conditions first, Conditions second) {
  if (std::ranges::includes(first, second))
    return first;
  if (std::ranges::includes(second, first))
    return second;
  llvm::SmallVector<Condition> united;
  std::ranges::set_union(first, second, std::back_inserter(united));
  return llvm::ArrayRef(united).take_back(mostConditions).copy(storage);
}

Branches::Conditions Branches::intersect(Conditions first, Conditions second) {
  llvm::SmallVector<Condition> common;
  std::ranges::set_intersection(first, second, std::back_inserter(common));
  return llvm::ArrayRef(common).copy(storage);
}

bool Branches::contradict(Conditions first, Conditions second) {
  for (const Condition &one : first)
    for (const Condition &other : second)
      if (one.predicate == other.predicate && one.outcome != other.outcome)
        return true;
  return false;
}

bool Branches::implies(const Node &first, const Node &second) const {
  return std::ranges::includes(conditions[first], conditions[second]);
}

} // namespace tftidy
