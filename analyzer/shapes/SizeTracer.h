#pragma once

#include "analyzer/shapes/NodeFault.h"
#include "analyzer/shapes/NodeInferrer.h"
#include "analyzer/structure/Topology.h"

namespace tftidy {

/// Follows a size back to the node that brings it into the graph, by asking the shape function of
/// each node on the way where it got it. It serves one run of one body, while that is under way.
class SizeTracer {
public:
  /// `caller` is the tracer of the body that runs this one through `invocation` of `call`.
  SizeTracer(const NodeInferrer &inferrer, const Topology &topology,
             const ValueMap<const TensorFacts *> &facts, SizeTracer *caller = nullptr,
             const Node *call = nullptr, const Invocation *invocation = nullptr)
      : inferrer(inferrer), topology(topology), facts(facts), caller(caller), call(call),
        invocation(invocation) {}

  SizePlace placeIn(const Node &node, InputPlace place) const;
  SizePlace originOf(SizePlace place);
  /// The calls that are under way, outermost first.
  llvm::SmallVector<const Node *, 0> calls() const;

private:
  using Key = std::tuple<const Value *, int, int>;

  /// Empty if the size starts at `place`.
  SizePlace stepBack(SizePlace place) const;
  SizePlace originOfArgument(SizePlace place);

  const NodeInferrer &inferrer;
  const Topology &topology;
  const ValueMap<const TensorFacts *> &facts;
  SizeTracer *caller;
  const Node *call;
  const Invocation *invocation;
  llvm::DenseMap<Key, SizePlace> origins;
};

} // namespace tftidy
