#include "analyzer/structure/Topology.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  for (const Node *missing : context.graph.nodes) {
    // With a control edge, it stands for an output of a node that is there.
    if (missing->kind != NodeKind::Missing || !missing->controls.empty())
      continue;
    llvm::ArrayRef<Vertex> users = context.get<Topology>().edges().successors(missing->id);
    if (users.empty())
      continue;

    const Node &first = *context.graph.nodes[users.front()];
    if (first.kind == NodeKind::Return && missing->name.empty()) {
      context.report(first, "{0} gives no tensor for one of its results; add it to `ret`",
                     *first.body);
      continue;
    }
    std::string suggestion = context.suggestNode(*first.body, missing->name);
    FindingBuilder finding = context.report(
        first, "{0} takes {1}, which is not in {2}{3}", first, *missing, *first.body,
        suggestion.empty() ? "; restore that node, or reconnect the input" : suggestion);
    finding.about(subjectOf(*missing));
    for (Vertex other : users.drop_front())
      if (other != first.id)
        finding.note(*context.graph.nodes[other], "{0} takes it too", *context.graph.nodes[other]);
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "y" op: "Relu" input: "dropout" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "y" op: "Relu" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr Rule graphMissingInput{
    {.name = "graph-missing-input",
     .severity = Severity::Error,
     .summary = "An input names a node that is not in the graph.",
     .why = "TensorFlow refuses the graph. It usually comes from deleting or renaming a node and "
            "leaving its users as they were. The same goes for a function that gives no tensor for "
            "one of its results.",
     .remedy = "Point the input at the node that took the old one's place, or put that node back.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
