#include "analyzer/placement/Colocation.h"

#include "analyzer/placement/ClassAttribute.h"
#include "analyzer/placement/ImportOrder.h"
#include "analyzer/placement/PlacedBodies.h"
#include "analyzer/structure/Names.h"
#include "analyzer/view/Prefetched.h"

#include "llvm/ADT/DenseSet.h"

#include <numeric>

namespace tftidy {
namespace {

constexpr DeviceSpec::Part allParts[] = {DeviceSpec::Job, DeviceSpec::Replica, DeviceSpec::Task,
                                         DeviceSpec::Type, DeviceSpec::Number};

bool holdsState(const Node &node) {
  return node.inputs.empty() && node.outputs.size() == 1 && node.outputs[0].isHandle();
}

/// The type that the user wants decides: a ref that is taken as a value ties nothing.
bool tiesItsEnds(const Input &input) {
  if (input.wanted.argument)
    return input.wantsRef() ? input.value->isRef()
                            : input.wantsResource() && input.value->isResource();
  return input.value->isResource();
}

auto prefetchedWithTargets(const Body &body, const Names &names) {
  return withStages<const Node *>(
      body.nodes, prefetchNode,
      [](const Node *node) { prefetch(node->source, node->hasPlainClass ? usualOpSize : 0); },
      [](const Node *node) { prefetch(plainClassOf(*node).data()); },
      [&](const Node *node) {
        if (node->hasPlainClass)
          names.prefetch(body, ClassAttribute::of(*node).targets.front());
      });
}

} // namespace

const Node *DeviceRequest::mainAsker() const {
  for (DeviceSpec::Part part : {DeviceSpec::Type, DeviceSpec::Number, DeviceSpec::Task,
                                DeviceSpec::Replica, DeviceSpec::Job})
    if (askers[part])
      return askers[part];
  return nullptr;
}

Colocation::Colocation(Analyses &analyses)
    : graph(analyses.graph), parent(graph.nodes.size()), groups(graph.nodes.size()) {
  std::iota(parent.begin(), parent.end(), 0);
  spanningTies.reserve(parent.size());
  for (const Node *node : prefetched(graph.nodes))
    if (!node->device.empty() && analyses.get<PlacedBodies>().contains(*node->body))
      addRequest(*node);
  // Where the users of a handle ask for different devices, the first to be made wins.
  bool hasRequests = llvm::any_of(groups, [](const Group &group) { return group.requested; });
  std::vector<const Node *> order = hasRequests ? importOrder(analyses) : graph.nodes;
  for (const Node *node : prefetchedWithEdges(order))
    tieAlongEdges(*node);
  for (const Body &body : graph.bodies)
    tieByClass(body, analyses);

  for (std::uint32_t id = 0; id < parent.size(); ++id)
    parent[id] = find(id);
  // Two faulty sets that were joined later are still one group, and one cause.
  llvm::DenseSet<const Node *> reported;
  llvm::erase_if(conflicting, [&](const Conflict &conflict) {
    return !reported.insert(&leaderOf(*conflict.first)).second;
  });
}

void Colocation::addRequest(const Node &node) {
  std::optional<DeviceSpec> spec = DeviceSpec::parse(node.device);
  if (!spec || spec->isOpen())
    return;
  auto *request = new (storage) DeviceRequest{*spec};
  for (DeviceSpec::Part part : allParts)
    request->askers[part] = (*spec)[part].empty() ? nullptr : &node;
  groups[node.id] = {request, holdsState(node) ? request : nullptr};
}

void Colocation::tieAlongEdges(const Node &node) {
  // TensorFlow inlines a call, or places its body by itself.
  if (!node.isOp() || node.op->semantics.spansDevices || node.call)
    return;
  for (const Input &input : node.inputs)
    if (tiesItsEnds(input))
      join({ColocationConstraint::Kind::Edge, &node, input.value->node, ""});
}

void Colocation::tieByClass(const Body &body, Analyses &analyses) {
  // A label that is no node's name still makes a group of the nodes that have it.
  llvm::DenseMap<llvm::StringRef, const Node *> firstWithLabel;
  auto &names = analyses.get<Names>();
  for (const Node *node : prefetchedWithTargets(body, names)) {
    if (!node->isOp())
      continue;
    for (llvm::StringRef label : ClassAttribute::of(*node).targets) {
      const Node *target = names.find(body, label);
      if (!target) {
        dangling.push_back({node, label});
        target = firstWithLabel.try_emplace(label, node).first->second;
      }
      join({ColocationConstraint::Kind::Class, node, target, label});
    }
  }
}

std::uint32_t Colocation::find(std::uint32_t id) {
  while (parent[id] != id)
    id = parent[id] = parent[parent[id]];
  return id;
}

bool Colocation::checkAgreement(const ColocationConstraint &tie, const DeviceRequest *first,
                                const DeviceRequest *second, bool isBetweenResources) {
  std::optional<DeviceSpec::Part> part =
      first && second ? first->spec.conflictWith(second->spec) : std::nullopt;
  if (part)
    conflicting.push_back(
        {tie, first->askers[*part], second->askers[*part], *part, isBetweenResources});
  return !part;
}

const DeviceRequest *Colocation::merge(const DeviceRequest *first, const DeviceRequest *second) {
  if (!first || !second)
    return first ? first : second;
  DeviceRequest merged = *first;
  for (DeviceSpec::Part part : allParts) {
    if (!merged.askers[part]) {
      merged.spec.set(part, second->spec[part]);
      merged.askers[part] = second->askers[part];
    }
  }
  return merged.spec == first->spec ? first : new (storage) DeviceRequest(merged);
}

void Colocation::join(const ColocationConstraint &tie) {
  std::uint32_t userId = find(tie.node->id);
  std::uint32_t targetId = find(tie.target->id);
  if (userId == targetId)
    return;
  Group user = groups[userId];
  Group target = groups[targetId];

  bool agrees = !user.isInConflict && !target.isInConflict &&
                checkAgreement(tie, target.resource, user.resource, true);
  if (agrees && tie.kind == ColocationConstraint::Kind::Edge && user.requested &&
      target.requested) {
    if (auto part = target.requested->spec.conflictWith(user.requested->spec)) {
      // State that the user's side holds stays where it is, whatever the other side asks for.
      bool userWins = user.resource && user.resource->askers[*part];
      overridden.push_back({(userWins ? target : user).requested->askers[*part],
                            (userWins ? user : target).requested->askers[*part]});
      user.requested = target.requested = merge(user.resource, target.requested);
    }
  }
  agrees = agrees && checkAgreement(tie, target.requested, user.requested, false);

  // The lower id leads, so that the first node of a group stands for it.
  auto [leader, follower] = std::minmax(userId, targetId);
  parent[follower] = leader;
  groups[leader] = {merge(target.requested, user.requested), merge(target.resource, user.resource),
                    !agrees};
  spanningTies.push_back(tie);
}

const DeviceRequest *Colocation::requestOf(const Node &node) const {
  return isInConflict(node) ? nullptr : groups[parent[node.id]].requested;
}

DeviceSpec Colocation::deviceOf(const Node &node) const {
  if (isInConflict(node))
    return DeviceSpec::parse(node.device).value_or(DeviceSpec());
  const DeviceRequest *request = requestOf(node);
  return request ? request->spec : DeviceSpec();
}

std::vector<ColocationConstraint> Colocation::chain(const Node &from, const Node &to) {
  if (tiesByNode.empty()) {
    for (const ColocationConstraint &tie : spanningTies) {
      tiesByNode[tie.node].push_back(&tie);
      tiesByNode[tie.target].push_back(&tie);
    }
  }
  auto across = [](const ColocationConstraint &tie, const Node *end) {
    return tie.node == end ? tie.target : tie.node;
  };

  llvm::DenseMap<const Node *, const ColocationConstraint *> towardGoal = {{&to, nullptr}};
  std::vector<const Node *> queue = {&to};
  for (std::size_t next = 0; next < queue.size() && !towardGoal.contains(&from); ++next)
    for (const ColocationConstraint *tie : tiesByNode[queue[next]])
      if (const Node *other = across(*tie, queue[next]); towardGoal.try_emplace(other, tie).second)
        queue.push_back(other);

  std::vector<ColocationConstraint> ties;
  for (const Node *node = &from; const ColocationConstraint *tie = towardGoal.lookup(node);
       node = across(*tie, node))
    ties.push_back(*tie);
  return ties;
}

} // namespace tftidy
