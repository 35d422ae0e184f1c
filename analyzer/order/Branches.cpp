#include "analyzer/order/Branches.h"

#include "analyzer/state/Aliases.h"
#include "analyzer/state/BufferProvenance.h"

namespace tftidy {
namespace {

/// Far more than conds ever nest. Without a limit, a chain of Switch nodes would be quadratic.
constexpr std::size_t mostConditions = 64;
/// How far back a predicate or a handle is followed.
constexpr unsigned longestWay = 32;

} // namespace

Branches::Branches(Analyses &analyses) : analyses(analyses), conditions(analyses.graph) {
  const Graph &graph = analyses.graph;
  hasSwitches =
      llvm::any_of(graph.nodes, [](const Node *node) { return node->role() == Role::Switch; });
  if (!hasSwitches)
    return;
  const Topology &topology = analyses.get<Topology>();
  for (const Body &body : graph.bodies)
    for (const Node *node : topology.order(body))
      conditions[*node] = compute(*node, topology);
}

Branches::Condition Branches::conditionOn(const Value &predicate, std::uint32_t outcome) {
  const Value *source = &lookThroughCopies(predicate);
  for (unsigned link = 0; link < longestWay && source->node->inputs.size() == 1; ++link) {
    llvm::StringRef op = source->node->op->name;
    if (op != ops::LogicalNot && op != ops::Squeeze && op != ops::ToBool)
      break;
    outcome ^= op == ops::LogicalNot ? 1 : 0;
    source = &lookThroughCopies(*source->node->inputs.front().value);
  }
  return {source->id, outcome};
}

Branches::Conditions Branches::of(const Value &value) {
  const Node &node = *value.node;
  if (node.role() != Role::Switch || node.inputs.size() != 2)
    return conditions[node];
  const Value &predicate = *node.inputs[1].value;
  // Every loop ends, so what follows it excludes nothing.
  if (value.port == 0 && lookThroughCopies(predicate).node->role() == Role::LoopCond)
    return conditions[node];
  Condition taken = conditionOn(predicate, value.port);
  return unite(conditions[node], llvm::ArrayRef(taken).copy(storage));
}

Branches::Conditions Branches::of(const Access &access) {
  const Node &node = *access.node;
  if (access.isDirect() && !hasSwitches)
    return {};
  auto [entry, isNew] = byAccess.try_emplace(
      {&node, access.invocation, access.through, access.resource}, conditions[node]);
  Conditions &result = entry->second;
  if (!isNew)
    return result;

  if (!access.isDirect()) {
    if (node.call->kind != CallKind::OneOf || node.inputs.empty())
      return result;
    // The first branch of an If is for the outcome 1.
    bool isCase = node.has(Trait::BranchesOnIndex);
    Condition taken = conditionOn(*node.inputs.front().value, access.invocation ^ (isCase ? 0 : 1));
    return result = unite(result, llvm::ArrayRef(taken).copy(storage));
  }

  const Aliases &aliases = analyses.get<Aliases>();
  const Value *value = access.through;
  for (unsigned link = 0; link < longestWay; ++link) {
    llvm::SmallVector<const Value *, 2> sources;
    auto take = [&](const Value &input) {
      if (llvm::is_contained(aliases.of(input).known, access.resource))
        sources.push_back(&input);
    };
    if (auto index = analyses.get<BufferForwarding>().reshapedInput(*value->node))
      take(*value->node->inputs[*index].value);
    forEachForwardedInput(*value, take);
    // What went round a loop came by the outcomes of another iteration.
    if (sources.size() != 1 || sources.front()->node->role() == Role::NextIteration)
      break;
    if (value->node->role() == Role::Merge)
      result = unite(result, of(*sources.front()));
    value = sources.front();
  }
  return result;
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

bool Branches::exclude(const Access &first, const Access &second) {
  return contradict(of(first), of(second));
}

bool Branches::implies(const Access &first, const Access &second) {
  return std::ranges::includes(of(first), of(second));
}

} // namespace tftidy
