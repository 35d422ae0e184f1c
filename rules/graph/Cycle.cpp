#include "analyzer/structure/Topology.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  for (const std::vector<const Node *> &cycle : context.get<Topology>().cycles()) {
    const Node &last = *cycle.back();
    FindingBuilder finding = context.report(
        last, "{0} depends on itself, through a cycle of {1}; reconnect one of their inputs", last,
        pluralize(cycle.size(), "node"));
    finding.about(subjectOf(cycle));
    const Node *previous = &last;
    for (const Node *node : cycle)
      finding.note(*node, "{0} takes {1}", *node, *std::exchange(previous, node));
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "clip" op: "Relu6" input: "y" attr { key: "T" value { type: DT_FLOAT } } }
node { name: "y" op: "Neg" input: "clip" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "clip" op: "Relu6" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
node { name: "y" op: "Neg" input: "clip" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr Rule graphCycle{
    {.name = "graph-cycle",
     .severity = Severity::Error,
     .summary = "A node depends on its own result.",
     .why = "The only cycles that TensorFlow accepts are loops, whose back edge goes from a "
            "`NextIteration` to a `Merge`. Others usually come from inserting a node after another "
            "by redirecting all users of that one, the new node included.",
     .remedy = "Point one input on the cycle back at the node that it should take.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
