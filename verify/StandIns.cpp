#include "verify/StandIns.h"

#include "backend/executor/Session.h"
#include "backend/scenario/NameResolver.h"
#include "verify/StepDiscovery.h"

namespace tftidy::backend {
namespace {

/// An iterator, a dataset or the like, which only other stand-ins take.
struct Opaque : Object {
  std::vector<Tensor> contents() const override { return {}; }
};

/// True if one of the nodes, or of the functions that they may call, has changed.
bool holdsChange(std::vector<const Node *> nodes, const Changes &changes, bool countsOwn) {
  llvm::DenseSet<const Body *> seen;
  std::size_t ownCount = nodes.size();
  for (std::size_t next = 0; next < nodes.size(); ++next) {
    if ((countsOwn || next >= ownCount) && changes.contains(*nodes[next]))
      return true;
    if (const Call *call = nodes[next]->call)
      for (const Invocation &invocation : call->invocations)
        if (invocation.body && seen.insert(invocation.body).second)
          llvm::append_range(nodes, invocation.body->nodes);
  }
  return false;
}

} // namespace

const Node &makerOf(const Node &node) {
  return *(node.kind == NodeKind::Output && !node.controls.empty() ? node.controls.front() : &node);
}

bool canCutAt(const Node &maker, const Graph &graph, const Changes &changes) {
  return !isConditional(maker) &&
         !holdsChange(nodesRunBy(graph, {.targets = {&maker}}), changes, /*countsOwn=*/true);
}

bool canStandIn(const Node &maker, const Changes &changes, bool isDequeue) {
  auto isNamesake = [&](const Node *other) {
    return other->isOp() && other->hasName && other->name == maker.name;
  };
  return maker.isOp() && maker.hasName && llvm::count_if(maker.body->nodes, isNamesake) == 1 &&
         !changes.isEdited(maker) && (isDequeue || !changes.isReplaced(maker)) &&
         !holdsChange({&maker}, changes, /*countsOwn=*/false);
}

bool isGenerated(const Value &output) {
  std::optional<DType> dtype = findDType(elementTypeOf(output));
  return dtype && !holdsObjects(*dtype) && !output.isRef();
}

ScenarioStep::StandIn standInFor(const Node &node) {
  ScenarioStep::StandIn standIn{node.body->functionName.str(), node.name.str(), node.isOp(), {}};
  for (const Value &output : node.outputs) {
    bool isVariant = findDType(elementTypeOf(output)) == DType::Variant;
    standIn.outputs.push_back(isGenerated(output)
                                  ? Tensor()
                                  : Tensor::ofObject(isVariant ? DType::Variant : DType::Resource,
                                                     std::make_shared<Opaque>()));
  }
  return standIn;
}

} // namespace tftidy::backend
