#include "analyzer/placement/ClassAttribute.h"
#include "fixer/Edits.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  for (const Node *node : context.graph.nodes)
    if (node->isInCluster && !ClassAttribute::of(*node).targets.empty())
      context
          .report(*node, "{0} is in a cluster, where its `_class` has no effect; remove it", *node)
          .fix("remove the attribute '_class'", node, removeAttribute("_class"));
}

constexpr llvm::StringLiteral bad = R"(
func.func @main() {
  "tf_device.cluster"() ({
    "tf.NoOp"() {_class = ["loc:@weights"]} : () -> ()
    tf_device.return
  }) : () -> ()
  return
}
)";

constexpr llvm::StringLiteral good = R"(
func.func @main() {
  "tf_device.cluster"() ({
    "tf.NoOp"() : () -> ()
    tf_device.return
  }) : () -> ()
  return
}
)";

constexpr Rule colocationClassInCluster{
    {.name = "colocation-class-in-cluster",
     .severity = Severity::Note,
     .summary = "An op inside a `tf_device.cluster` still has a `_class`.",
     .why = "A cluster is compiled and placed as a whole, so the attribute no longer ties "
            "anything. It may name an op that is outside the cluster, or gone, and then the graph "
            "that is exported from the cluster does not import.",
     .remedy = "Remove the attribute.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
