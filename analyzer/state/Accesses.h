#pragma once

#include "analyzer/state/Aliases.h"
#include "analyzer/view/Prefetched.h"

namespace tftidy {

/// One effect of one node on one resource.
struct Access {
  const Resource *resource;
  const Node *node;
  /// The op that has the effect: `node`, or one in a body that `node` runs.
  const Node *leaf;
  /// The input of `leaf` by which it reaches the resource.
  const Value *through;
  Effect effect;
  /// True if it happens, and to this resource, whenever `node` runs.
  bool isCertain;
  /// True if it happens only after asking whether the variable is initialised.
  bool isProbed;
  /// Which of the bodies that `node` runs leads to `leaf`, unless the access is direct.
  std::uint32_t invocation = 0;

  bool isDirect() const { return node == leaf; }
  /// True for the effects that fail on a variable that has not been set.
  bool needsValue() const {
    return effect == Effect::Borrow || effect == Effect::Read || effect == Effect::Update ||
           effect == Effect::Accumulate;
  }
};

/// What each node does to each resource. A call has the effects of the bodies that it runs.
///
/// Reading a ref variable copies nothing, so the read is counted where the numbers are used: not at
/// `v/read`, but at the op that takes its result.
class Accesses {
public:
  /// The accesses of one body to one resource, in an order in which edges point forward.
  using Group = llvm::ArrayRef<Access>;

  explicit Accesses(Analyses &analyses);

  llvm::ArrayRef<Group> in(const Body &body) const { return groups[body]; }
  /// The same, for a loop that looks at the nodes of each group.
  auto groupsIn(const Body &body) const;
  Group to(const Resource &resource, const Body &body) const;

  /// What a call of `body` does, with one access for each resource, effect and dtype.
  llvm::ArrayRef<Access> summaryOf(const Body &body) const { return summaries[body]; }

  /// The inputs by which ops use state that could not be traced.
  llvm::ArrayRef<Use> untraced() const { return untracedUses; }

private:
  class Collector;

  BodyMap<std::vector<Access>> accesses;
  BodyMap<std::vector<Group>> groups;
  BodyMap<std::vector<Access>> summaries;
  std::vector<Use> untracedUses;
};

/// For a loop that looks at the nodes of each group.
inline auto prefetched(llvm::ArrayRef<Accesses::Group> groups) {
  static constexpr std::size_t mostAccesses = 4;
  return withStages(
      groups, [](Accesses::Group group) { prefetch(group.data(), mostAccesses * sizeof(Access)); },
      [](Accesses::Group group) {
        prefetch(group.front().resource, sizeof(Resource));
        for (const Access &access : group.take_front(mostAccesses)) {
          prefetchNode(access.node);
          prefetch(access.through);
        }
      });
}

inline auto Accesses::groupsIn(const Body &body) const { return prefetched(in(body)); }

/// For a loop that looks at the nodes of a group, which may be long.
inline auto prefetched(Accesses::Group group) {
  return withStages(
      group, [](const Access &access) { prefetch(&access); },
      [](const Access &access) { prefetchNode(access.node); },
      [](const Access &access) {
        prefetch(access.node->inputs.data());
        prefetch(access.node->outputs.data());
      });
}

/// The dtype that an op on a resource variable takes it to have; null if the op does not say.
mlir::Type variableDtypeOf(const Node &node);

/// True if input `index` of the node becomes an argument that is a ref, in a body that it runs.
bool passesAsRef(const Node &call, unsigned index);

/// True if it matters which of two effects on one resource comes first.
bool conflict(Effect first, Effect second);

} // namespace tftidy
