#include "rules/Rule.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  if (!context.graph.traits.attributesAreComplete)
    return;
  for (const Node *node : context.nodes())
    for (const AttrDef &wanted : node->op->attributes)
      if (!wanted.defaultValue && !node->attributes.contains(wanted.name))
        context.report(*node, "{0} lacks the attribute {1}, which {2} needs; add it, as {3}", *node,
                       quote(wanted.name), *node->op, withArticle(wanted.kindSpelling()));
}

constexpr llvm::StringLiteral bad = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_INT32 } } }
node { name: "y" op: "Cast" input: "x" attr { key: "DstT" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_INT32 } } }
node { name: "y" op: "Cast" input: "x"
       attr { key: "SrcT" value { type: DT_INT32 } }
       attr { key: "DstT" value { type: DT_FLOAT } } }
)";

constexpr Rule graphMissingAttribute{
    {.name = "graph-missing-attribute",
     .severity = Severity::Error,
     .summary = "A node lacks an attribute that has no default.",
     .why = "TensorFlow refuses the graph. In a GraphDef even the dtypes that the inputs imply, "
            "such as `T`, must be written. Attributes that have defaults may be left out. In MLIR, "
            "types follow from the operands, so this rule is silent there.",
     .remedy = "Add the attribute.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
