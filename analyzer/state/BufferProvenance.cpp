#include "analyzer/state/BufferProvenance.h"

#include "analyzer/state/Aliases.h"
#include "analyzer/structure/Topology.h"
#include "analyzer/view/Prefetched.h"

namespace tftidy {
namespace {

/// Real chains have two or three links. The limit keeps a cycle, or a huge chain, cheap.
constexpr unsigned longestCopyChain = 32;

/// Python makes one such Identity with each variable, and uses it for every read.
bool isOwnRead(const Node &node, const Value &input) {
  return input.node->op->semantics.makes != StateKind::None &&
         (!node.hasName || node.name.ends_with("/read"));
}

} // namespace

const Value &lookThroughCopies(const Value &value) {
  const Value *source = &value;
  for (unsigned link = 0; link < longestCopyChain; ++link) {
    Role role = source->node->role();
    const Value *before = source;
    if (role == Role::Identity || role == Role::Switch || role == Role::Enter)
      forEachForwardedInput(*before, [&](const Value &input) { source = &input; });
    if (source == before)
      break;
  }
  return *source;
}

bool isProbe(const Value &predicate) {
  return lookThroughCopies(predicate).node->op->semantics.effects[0] == Effect::Probe;
}

BufferProvenance::BufferProvenance(Analyses &analyses) : provenance(analyses.graph) {
  const Aliases &aliases = analyses.get<Aliases>();
  const Topology &topology = analyses.get<Topology>();
  auto &forwarding = analyses.get<BufferForwarding>();

  auto trace = [&](const Value &output) {
    const Node &node = *output.node;
    std::optional<Provenance> result;
    auto take = [&](const Value &input) {
      if (aliases.of(input).empty() || !topology.pointsForward(*input.node, node))
        return;
      Provenance next = of(input);
      if (input.isRef() && !output.isRef())
        next.borrower = &node;
      if (next.borrower && node.role() == Role::Identity && !isOwnRead(node, input))
        next.snapshot = &node;
      // Of the inputs of a Merge, one that is not probed says the most.
      if (!result || result->isProbed)
        result = next;
    };
    if (std::optional<unsigned> index = forwarding.reshapedInput(node))
      take(*node.inputs[*index].value);
    forEachForwardedInput(output, take);
    if (result && node.role() == Role::Switch && node.inputs.size() == 2)
      result->isProbed |= isProbe(*node.inputs[1].value);
    return result.value_or(Provenance());
  };

  for (const Body &body : analyses.graph.bodies)
    for (const Node *node : prefetchedWithEdges(topology.order(body)))
      for (const Value &output : node->outputs)
        if (!aliases.of(output).empty())
          provenance[output] = trace(output);
}

} // namespace tftidy
