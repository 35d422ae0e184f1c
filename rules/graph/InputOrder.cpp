#include "fixer/Edits.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  for (const Node *node : context.graph.nodes)
    if (node->hasDataAfterControl)
      context
          .report(*node,
                  "{0} has a data input after a control input; move its control inputs to the end",
                  *node)
          // An edited node always has its control inputs last.
          .fix("move the control inputs to the end", node,
               editEach([](NodeEdit &, mlir::Builder &) {}));
}

constexpr llvm::StringLiteral bad = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "ready" op: "NoOp" }
node { name: "y" op: "Neg" input: "^ready" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "ready" op: "NoOp" }
node { name: "y" op: "Neg" input: "x" input: "^ready" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr Rule graphInputOrder{
    {.name = "graph-input-order",
     .severity = Severity::Error,
     .summary = "A data input comes after a control input.",
     .why = "TensorFlow refuses the graph: control inputs, which start with `^`, must be last. It "
            "usually comes from appending an input to a node that already had control inputs.",
     .remedy = "Move the control inputs to the end.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
