#include "rules/Rule.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  if (!context.graph.versions)
    return;
  int producer = context.graph.versions.getProducer();
  for (const Node *node : context.graph.nodes)
    if (int removed = node->op->removedInVersion; removed > 0 && producer >= removed)
      context.report(*node,
                     "{0} is {1}, which was removed in GraphDef version {2}, and this graph has "
                     "version {3}; use its successor",
                     *node, withArticle(node->op->name), removed, producer);
}

constexpr llvm::StringLiteral bad = R"(
node { name: "reader" op: "TextLineReader" }
versions { producer: 134 }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "reader" op: "TextLineReaderV2" }
versions { producer: 134 }
)";

constexpr Rule graphRemovedOp{
    {.name = "graph-removed-op",
     .severity = Severity::Error,
     .summary = "An op was removed before the GraphDef version that the graph claims.",
     .why = "TensorFlow keeps a removed op only for graphs whose `producer` version is from before "
            "the removal, and refuses to import it into any other. It usually comes from copying "
            "the nodes of an old graph into a new one.",
     .remedy = "Use the op that replaced it, which mostly has the same name with `V2` or `V3` "
               "after it, or keep the old graph's `versions`.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
