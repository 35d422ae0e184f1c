#include "analyzer/order/Initialization.h"

#include "analyzer/order/Branches.h"
#include "analyzer/order/Execution.h"
#include "analyzer/order/HappensBefore.h"
#include "analyzer/structure/Loader.h"
#include "model/MetaGraph.h"

namespace tftidy {
namespace {

constexpr std::uint64_t costOfNamesake = 4;

bool maySet(const Access &access) {
  return access.effect == Effect::Assign || access.effect == Effect::Put ||
         access.effect == Effect::Unknown;
}

bool failsIfUnset(const Access &access) {
  const Resource &resource = *access.resource;
  // Another process may fill a queue that has a shared name.
  if (access.effect == Effect::Take && resource.kind == StateKind::Queue)
    return resource.declaration().stringAttribute("shared_name").empty();
  if (access.effect == Effect::Take)
    return resource.declaration().is(ops::Iterator, ops::IteratorV2);
  if (!access.needsValue() || access.isProbed)
    return false;
  if (resource.kind == StateKind::Table)
    return resource.isImmutableTable() &&
           access.leaf->is(ops::LookupTableFind, ops::LookupTableFindV2);
  if (resource.kind != StateKind::RefVariable)
    return resource.kind == StateKind::ResourceVariable;
  // A ref variable with no elements counts as set.
  auto shape = HandleData::declaredBy(resource.declaration()).shape;
  return !shape || !llvm::is_contained(*shape, 0);
}

/// True if the setter waits for a use of its own resource, as `v = v + 1` does, and so cannot be
/// the first to set it.
bool needsEarlierValue(const Access &setter, Accesses::Group group, Analyses &analyses) {
  auto &budget = analyses.get<WorkBudget>();
  for (const Access &use : group.take_front(&setter - group.data())) {
    if (!budget.spend())
      break;
    if (use.node != setter.node && use.isCertain && failsIfUnset(use) &&
        !analyses.get<Branches>().isConditional(*use.node) &&
        analyses.get<HappensBefore>().isBefore(*use.node, *setter.node))
      return !budget.isSpent();
  }
  return false;
}

/// True for the read that a migration leaves for callers to fetch, if nothing in the model does.
bool isIdleRead(const Node &node, Analyses &analyses) {
  return node.is(ops::ReadVariableOp) && node.name.rsplit('/').second.starts_with("read") &&
         analyses.get<Topology>().edges().successors(node.id).empty() &&
         !analyses.get<Steps>().isAskedFor(node);
}

NodeMap<bool> nodesRunBy(const Steps &steps, const Body &body, llvm::ArrayRef<Step::Kind> kinds) {
  std::vector<const Step *> selected;
  for (const Step &step : steps.of(body))
    if (llvm::is_contained(kinds, step.kind))
      selected.push_back(&step);
  return steps.nodesRunBy(selected);
}

/// If the checkpoint is missing, that is the fault.
NodeMap<bool> restoredByDefaultSaver(Analyses &analyses) {
  const Graph &graph = analyses.graph;
  NodeMap<bool> isRestored(graph);
  if (!graph.traits.isLoadedAsAWhole)
    return isRestored;
  for (const Node *node : Loader(graph).savedByDefault)
    isRestored[*node] = true;
  return isRestored;
}

} // namespace

Initialization::Initialization(Analyses &analyses) {
  const Graph &graph = analyses.graph;
  const Accesses &accesses = analyses.get<Accesses>();
  // With the budget spent, what some calls set may not be known.
  if (graph.traits.stateIsSetOutside || accesses.in(graph.bodies.front()).empty() ||
      analyses.get<WorkBudget>().isSpent())
    return;
  const Body &top = graph.bodies.front();

  using Kind = Step::Kind;
  const Steps &steps = analyses.get<Steps>();
  NodeMap<bool> isFetched = nodesRunBy(steps, top, Kind::Fetch);
  // A module of TF-Hub has no tag, and whoever loads it initialises its tables.
  bool isServed =
      graph.traits.isLoadedAsAWhole && llvm::is_contained(analyses.model().tags(), "serve");
  auto isRequested = [&](const Node &node) {
    return isFetched[node] || (isServed && analyses.get<Execution>().afterRestore(node).isSure);
  };
  NodeMap<bool> mayRun = graph.traits.isLoadedAsAWhole
                             ? nodesRunBy(steps, top,
                                          {Kind::Fetch, Kind::Signature, Kind::Training,
                                           Kind::Initialise, Kind::Restore})
                             : NodeMap<bool>(graph, true);

  // Nothing says when a function is called, so whatever one sets counts as set.
  std::vector<bool> isSet(analyses.get<Resources>().all().size());
  NodeMap<bool> isRestored = restoredByDefaultSaver(analyses);
  for (Accesses::Group group : accesses.in(top)) {
    const Resource &resource = *group.front().resource;
    isSet[resource.id] =
        llvm::any_of(resource.declarations, [&](const Node *node) { return isRestored[*node]; });
  }
  for (const Body &body : graph.bodies)
    for (Accesses::Group group : accesses.in(body))
      for (const Access &access : group)
        if (maySet(access) && !isSet[access.resource->id] &&
            (&body != &top ||
             (mayRun[*access.node] && !needsEarlierValue(access, group, analyses))))
          isSet[access.resource->id] = true;

  for (Accesses::Group group : accesses.in(top)) {
    const Resource &resource = *group.front().resource;
    if (isSet[resource.id] || analyses.get<Aliases>().wasLost(resource))
      continue;
    auto isUse = [&](const Access &access) {
      return failsIfUnset(access) && mayRun[*access.node] && !isIdleRead(*access.node, analyses);
    };
    auto isSureUse = [&](const Access &access) {
      return isUse(access) && isRequested(*access.node) && access.isCertain &&
             !analyses.get<Branches>().isConditional(*access.node);
    };
    const Access *use = llvm::find_if(group, isSureUse);
    bool isSure = use != group.end();
    if (!isSure)
      use = llvm::find_if(group, isUse);
    // A program often makes an iterator's initialiser, or a queue's threads, after the import.
    if (use == group.end() || (use->effect == Effect::Take && !isSure))
      continue;

    const Access *setter = llvm::find_if(
        group, [&](const Access &access) { return maySet(access) && !mayRun[*access.node]; });
    const Resource *namesake = resource.namesake;
    while (namesake != &resource && !isSet[namesake->id])
      namesake = analyses.get<WorkBudget>().spend(costOfNamesake) ? namesake->namesake : &resource;
    found.push_back({*use, isSure, setter == group.end() ? nullptr : setter->node,
                     namesake == &resource ? nullptr : namesake});
  }
}

bool isInitializer(const Access &access, const Accesses &accesses) {
  const Node &variable = access.resource->declaration();
  if (access.effect != Effect::Assign || !access.isDirect() || access.through->node != &variable ||
      access.resource->scope == Resource::Scope::Argument)
    return false;
  if (llvm::StringRef name = access.node->name;
      name.consume_front(variable.name) && name == "/Assign")
    return true;
  return llvm::none_of(accesses.to(*access.resource, *access.node->body), [&](const Access &other) {
    return maySet(other) && other.node != access.node;
  });
}

} // namespace tftidy
