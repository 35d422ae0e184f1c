#include "analyzer/placement/PlacedBodies.h"

#include "analyzer/structure/CallGraph.h"

namespace tftidy {
namespace {

enum class Placing : std::uint8_t { Never, WithCaller, OnItsOwn };

/// Follows TensorFlow's `LowerFunctionalOpsPass`, which inlines before placement.
Placing placingOf(const Node &call) {
  auto loweredBy = [&](llvm::StringRef key) {
    return call.boolAttribute(key).value_or(false) ? Placing::WithCaller : Placing::Never;
  };
  if (call.op->origin == OpDef::Origin::Function || call.is(ops::LegacyCall))
    return loweredBy("_lower_as_multi_device_function");
  // Grappler makes a partitioned call of a `Case` with one branch.
  if (call.has(Trait::LoweredToSwitchMerge) &&
      (!call.has(Trait::BranchesOnIndex) || call.call->invocations.size() > 1))
    return loweredBy("_lower_using_switch_merge");
  return Placing::OnItsOwn;
}

} // namespace

PlacedBodies::PlacedBodies(Analyses &analyses)
    : isPlaced(analyses.graph), isPlacedEarly(analyses.graph) {
  const Graph &graph = analyses.graph;
  const CallGraph &calls = analyses.get<CallGraph>();
  std::vector<const Body *> pending;
  auto place = [&](const Body *body) {
    if (body && !isPlaced[*body]) {
      isPlaced[*body] = true;
      pending.push_back(body);
    }
  };
  auto placeCallees = [&](const Body &caller, Placing placing) {
    for (const Node *call : calls.callsIn(caller))
      if (placingOf(*call) == placing)
        for (const Invocation &invocation : call->call->invocations)
          place(invocation.body);
  };

  for (const Body &body : graph.bodies) {
    // In a protobuf, a function is an entry only because a loader builds it.
    if (!calls.isCalled(body) || (body.isEntry && !graph.traits.namesAreKeys))
      place(&body);
    placeCallees(body, Placing::OnItsOwn);
  }
  while (!pending.empty()) {
    const Body &body = *pending.back();
    pending.pop_back();
    placeCallees(body, Placing::WithCaller);
  }

  for (const Body *body : llvm::reverse(calls.calleesFirst())) {
    if (!calls.isCalled(*body) || !graph.traits.namesAreKeys)
      isPlacedEarly[*body] = true;
    for (const Node *call : calls.callsIn(*body))
      for (const Invocation &invocation : call->call->invocations)
        if (invocation.body && isPlacedEarly[*body] && call->call->kind != CallKind::Opaque)
          isPlacedEarly[*invocation.body] = true;
  }
}

} // namespace tftidy
