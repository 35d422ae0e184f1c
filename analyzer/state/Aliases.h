#pragma once

#include "analyzer/state/BufferForwarding.h"
#include "analyzer/state/Resources.h"

#include "llvm/ADT/DenseSet.h"

namespace tftidy {

/// Which resources each handle or ref may name, and whose buffer each value that was read from a
/// ref variable may share.
///
/// It is a points-to analysis with function summaries. Each body is analysed once, in terms of its
/// own arguments, and each call translates that. What a recursive call returns is unknown.
class Aliases {
public:
  explicit Aliases(Analyses &analyses);

  /// Empty for a value that has nothing to do with state.
  ResourceSet of(const Value &value) const { return sets[value] ? *sets[value] : ResourceSet(); }

  /// What `call` passes from its input `index`. In a loop, that includes later iterations.
  ResourceSet passedBy(const Node &call, unsigned index) const;

  /// What `inner`, a resource in the terms of the invoked body, is in the terms of `call`'s body.
  /// Empty if it never leaves the callee.
  ResourceSet translate(const Resource &inner, const Node &call, const Invocation &invocation);

  /// True if the body's results were known when its callers were analysed.
  bool isSummarised(const Body &callee, const Node &call) const;

  /// True if a set that held the resource grew too large, and became unknown instead.
  bool wasLost(const Resource &resource) const { return lost.contains(&resource); }

private:
  bool update(const Node &node);
  /// The view of a ref variable that `output` is a reshape of, or null.
  const Value *reshapedView(const Value &output);
  bool updateCall(const Node &node);
  bool extend(const Value &value, ResourceSet more);
  ResourceSet unite(ResourceSet first, ResourceSet second);
  ResourceSet only(const Resource &resource);

  Resources &resources;
  BufferForwarding &forwarding;
  llvm::BumpPtrAllocator storage;
  ValueMap<const ResourceSet *> sets;
  /// When each body was analysed.
  BodyMap<std::uint32_t> turn;
  NodeMap<std::uint32_t> argumentIndex;
  llvm::DenseSet<const Resource *> lost;
};

} // namespace tftidy
