#include "analyzer/structure/Topology.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static std::string describeOutputs(const Node &node) {
  if (node.body->kind == BodyKind::Graph || node.op->outputs.empty())
    return formatMessage("{0} has {1}", node, pluralize(node.outputs.size(), "output"));
  return formatMessage(
      "in a function, the first output of {0} is spelt {1}", node,
      quote((node.name + ":" + node.op->outputs.front().name.strref() + ":0").str()));
}

static void check(RuleContext &context) {
  for (const Node *missing : context.graph.nodes) {
    if (missing->kind != NodeKind::Missing || missing->controls.empty())
      continue;
    const Node &producer = *missing->controls.front();
    for (const Use &use : missing->outputs.front().uses)
      context
          .report(*use.node, "{0} takes {1}, which does not exist: {2}", *use.node, *missing,
                  describeOutputs(producer))
          .note(producer, "{0} is here", producer);
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "y" op: "Relu" input: "x:1" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "y" op: "Relu" input: "x:0" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr Rule graphOutputIndex{
    {.name = "graph-output-index",
     .severity = Severity::Error,
     .summary = "An input names an output that its node does not have.",
     .why = "TensorFlow refuses the graph. The node was usually replaced by an op with fewer "
            "outputs. Inside a function, an input is spelt `node:output:0`, with the name that the "
            "op gives that output; `node` and `node:0` are refused there.",
     .remedy = "Name an output that the node has.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
