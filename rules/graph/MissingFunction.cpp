#include "analyzer/order/Steps.h"
#include "ops/Registry.h"
#include "rules/Rule.h"

#include "llvm/ADT/MapVector.h"

namespace tftidy::rules {

/// What the attributes of other ops name may be an op, or something that the runtime supplies.
static bool mustBeFunction(const Node &node, const Invocation &invocation) {
  if (node.call->kind != CallKind::Opaque)
    return true;
  return node.op->origin == OpDef::Origin::Registry &&
         node.op->findAttribute(invocation.attribute) && !registry::contains(invocation.callee);
}

/// A session looks up the function of a plain call, and of control flow that it lowers, as it
/// starts. It looks up the others when their nodes run.
static bool isSureToFail(const Node &node, RuleContext &context) {
  return !node.call || node.call->kind == CallKind::Once ||
         node.boolAttribute("_lower_using_switch_merge") == true ||
         context.get<Steps>().isRunByDeclaredStep(node);
}

static void check(RuleContext &context) {
  llvm::MapVector<llvm::StringRef, std::vector<const Node *>> callers;
  for (const Node *node : context.graph.nodes) {
    if (node->isOp() && !node->op->hasSignature() && context.graph.traits.namesAreKeys &&
        !registry::couldBeOp(node->op->name))
      callers[node->op->name].push_back(node);
    if (node->call)
      for (const Invocation &invocation : node->call->invocations)
        if (!invocation.body && mustBeFunction(*node, invocation))
          callers[invocation.callee].push_back(node);
  }

  for (const auto &[callee, nodes] : callers) {
    auto sure =
        llvm::find_if(nodes, [&](const Node *node) { return isSureToFail(*node, context); });
    const Node &first = sure == nodes.end() ? *nodes.front() : **sure;
    FindingBuilder finding =
        callee.empty()
            ? context.report(first, "{0} has no op; give it one", first)
            : context.report(
                  first, "{0} calls {1}, which is not in the function library; add the function",
                  first, quote(callee));
    finding.about(subjectOfFunction(callee)).lowerTo(Severity::Warning, sure == nodes.end());
    for (const Node *other : nodes)
      if (other != &first)
        finding.note(*other, "so does {0}", *other);
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "call" op: "PartitionedCall"
       attr { key: "Tin" value { list {} } } attr { key: "Tout" value { list {} } }
       attr { key: "f" value { func { name: "step" } } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "call" op: "PartitionedCall"
       attr { key: "Tin" value { list {} } } attr { key: "Tout" value { list {} } }
       attr { key: "f" value { func { name: "step" } } } }
library { function { signature { name: "step" } } }
)";

constexpr Rule graphMissingFunction{
    {.name = "graph-missing-function",
     .severity = Severity::Error,
     .summary = "A call or a branch names a function that is not in the library.",
     .why = "TensorFlow refuses the graph, or fails when the call runs. It usually comes from "
            "copying the nodes of a GraphDef into a new one and leaving its `library` behind. An "
            "op whose name no registered op could have, such as `__inference_f_12`, is a call too. "
            "Where only running the node would show the fault, and no known step runs it, this is "
            "a warning.",
     .remedy = "Copy the library along with the nodes.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
