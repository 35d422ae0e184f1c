#include "analyzer/DisplayNames.h"
#include "analyzer/order/Steps.h"
#include "analyzer/placement/Colocation.h"
#include "analyzer/state/Accesses.h"
#include "analyzer/state/Aliases.h"
#include "analyzer/state/Shapes.h"
#include "analyzer/structure/CallGraph.h"
#include "driver/inspect/InspectParts.h"
#include "rules/Locations.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace tftidy {
namespace {

Mention mention(const Node &node) { return {rules::locationOf(node), displayName(node)}; }

std::vector<Mention> mention(llvm::ArrayRef<const Node *> nodes) {
  std::vector<Mention> mentions;
  mentions.reserve(nodes.size());
  for (const Node *node : nodes)
    mentions.push_back(mention(*node));
  return mentions;
}

llvm::StringRef nameOf(Step::Kind kind) {
  constexpr llvm::StringLiteral names[] = {"fetch",   "signature", "training", "initialise",
                                           "restore", "save",      "function", "sink"};
  static_assert(std::size(names) == static_cast<std::size_t>(Step::Kind::Sink) + 1);
  return names[static_cast<std::size_t>(kind)];
}

llvm::StringRef nameOf(Effect effect) {
  constexpr llvm::StringLiteral names[] = {"none",   "probe",   "borrow",     "read",
                                           "assign", "update",  "accumulate", "put",
                                           "take",   "destroy", "unknown"};
  static_assert(std::size(names) == static_cast<std::size_t>(Effect::Unknown) + 1);
  return names[static_cast<std::size_t>(effect)];
}

void addSteps(ProgramFacts &facts, Analyses &analyses) {
  for (const Body &body : analyses.graph.bodies)
    if (body.kind != BodyKind::Region)
      for (const Step &step : analyses.get<Steps>().of(body))
        facts.steps.push_back({nameOf(step.kind),
                               step.kind == Step::Kind::Sink ? "" : step.name.str(),
                               mention(step.roots)});
}

ResourceFacts describe(const Resource &resource) {
  HandleData contents = resource.isVariable() || resource.scope == Resource::Scope::Argument
                            ? HandleData::declaredBy(resource.declaration())
                            : HandleData();
  return {.label = displayName(resource),
          .sharedName = resource.name.str(),
          .container = resource.container.str(),
          .device = resource.device.str(),
          .dtype = contents.dtype ? displayName(contents.dtype) : "",
          .shape = contents.shape ? toString(contents.shape) : "",
          .declarations = mention(resource.declarations)};
}

/// True for an argument that only stands for what calls pass. In MLIR, that of a function that
/// nothing calls is all there is to show of its state.
bool isAlias(const Resource &resource, Analyses &analyses) {
  return resource.scope == Resource::Scope::Argument &&
         (analyses.graph.traits.namesAreKeys || analyses.get<CallGraph>().isCalled(*resource.body));
}

/// For each resource, those under which it is shown: itself, or for an argument, what calls pass.
std::vector<llvm::SmallSetVector<std::uint32_t, 1>> homesOfResources(Analyses &analyses) {
  auto &aliases = analyses.get<Aliases>();
  const CallGraph &calls = analyses.get<CallGraph>();
  const std::deque<Resource> &resources = analyses.get<Resources>().all();
  std::vector<llvm::SmallSetVector<std::uint32_t, 1>> homes(resources.size());
  BodyMap<std::vector<const Resource *>> arguments(analyses.graph);
  for (const Resource &resource : resources) {
    if (isAlias(resource, analyses))
      arguments[*resource.body].push_back(&resource);
    else
      homes[resource.id].insert(resource.id);
  }
  auto pass = [&](const Node &call, const Invocation &invocation) {
    for (const Resource *argument : arguments[*invocation.body]) {
      ResourceSet outer = aliases.translate(*argument, call, invocation);
      if (outer.hasUnknown && !analyses.graph.traits.namesAreKeys)
        homes[argument->id].insert(argument->id);
      for (const Resource *passed : outer.known)
        if (passed != argument)
          homes[argument->id].insert_range(homes[passed->id]);
    }
  };
  for (const Body *body : llvm::reverse(calls.calleesFirst()))
    for (const Node *call : calls.callsIn(*body))
      for (const Invocation &invocation : call->call->invocations)
        if (invocation.body)
          pass(*call, invocation);
  return homes;
}

void addResources(ProgramFacts &facts, Analyses &analyses) {
  auto homes = homesOfResources(analyses);
  std::vector<ResourceFacts> all;
  for (const Resource &resource : analyses.get<Resources>().all())
    all.push_back(describe(resource));

  for (const Node *node : analyses.graph.nodes) {
    for (const Value &value : node->outputs) {
      if (!value.isHandle() || (node->kind == NodeKind::Argument && node->body->owner))
        continue;
      ResourceSet named = analyses.get<Aliases>().of(value);
      llvm::SmallSetVector<std::uint32_t, 1> ids;
      for (const Resource *resource : named.known)
        ids.insert_range(homes[resource->id]);
      ResourceFacts::Alias alias{{rules::locationOf(*node), displayName(value)},
                                 value.port,
                                 ids.size() == 1 && !named.hasUnknown};
      for (std::uint32_t id : ids)
        all[id].aliases.push_back(alias);
      if (named.hasUnknown)
        facts.untraced.push_back(alias);
    }
  }
  for (const Body &body : analyses.graph.bodies)
    for (Accesses::Group group : analyses.get<Accesses>().in(body))
      for (const Access &access : group)
        for (std::uint32_t id : homes[access.resource->id])
          all[id].accesses.push_back({mention(*access.node), nameOf(access.effect),
                                      access.effect >= Effect::Assign,
                                      access.isCertain && homes[access.resource->id].size() == 1});
  for (auto [id, resource] : llvm::enumerate(all))
    if (homes[id].contains(id))
      facts.resources.push_back(std::move(resource));
}

void addGroups(ProgramFacts &facts, Analyses &analyses) {
  const auto &colocation = analyses.get<Colocation>();
  llvm::MapVector<const Node *, std::vector<const Node *>> groups;
  for (const Node *node : analyses.graph.nodes)
    if (const Node *leader = &colocation.leaderOf(*node); leader != node)
      groups.try_emplace(leader, 1, leader).first->second.push_back(node);
  for (const auto &[leader, members] : groups) {
    const DeviceRequest *request = colocation.requestOf(*leader);
    facts.groups.push_back(
        {request ? request->spec.str() : "", colocation.isInConflict(*leader), mention(members)});
  }
}

} // namespace

ProgramFacts factsOf(Analyses &analyses) {
  ProgramFacts facts;
  addSteps(facts, analyses);
  addResources(facts, analyses);
  addGroups(facts, analyses);
  return facts;
}

} // namespace tftidy
