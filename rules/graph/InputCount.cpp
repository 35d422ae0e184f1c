#include "analyzer/view/Ports.h"
#include "rules/Rule.h"

namespace tftidy::rules {

/// In a function, such an input may stand for a whole list.
static bool mayBeList(const Input &input) {
  const Node &source = *input.value->node;
  return source.body->kind == BodyKind::Function &&
         (source.kind == NodeKind::Output || source.kind == NodeKind::Missing);
}

static std::string adviceFor(const OpDef &op) {
  for (const ArgDef &argument : op.inputs)
    if (argument.isList())
      return formatMessage(
          "correct its inputs or its attribute {0}",
          quote(argument.countAttribute ? argument.countAttribute : argument.typeListAttribute));
  return "correct its inputs";
}

static void check(RuleContext &context) {
  for (const Node *node : context.nodes()) {
    bool isBound = !node->inputs.empty() && node->inputs.front().wanted.argument;
    if (isBound || node->source->getNumRegions() > 0)
      continue;
    std::optional<std::uint64_t> wanted = wantedInputCount(*node, context.graph.traits);
    if (wanted && *wanted != node->inputs.size() && llvm::none_of(node->inputs, mayBeList))
      context.report(*node, "{0} has {1}, but this {2} takes {3}; {4}", *node,
                     pluralize(node->inputs.size(), "data input"), *node->op, *wanted,
                     adviceFor(*node->op));
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "sum" op: "AddN" input: "x" input: "x"
       attr { key: "T" value { type: DT_FLOAT } } attr { key: "N" value { i: 3 } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "sum" op: "AddN" input: "x" input: "x"
       attr { key: "T" value { type: DT_FLOAT } } attr { key: "N" value { i: 2 } } }
)";

constexpr Rule graphInputCount{
    {.name = "graph-input-count",
     .severity = Severity::Error,
     .summary = "A node has more or fewer inputs than its op takes.",
     .why = "TensorFlow refuses the graph, or fails when the node runs. For an op that takes a "
            "list, the length is in an attribute such as `N` or `Tin`, which is easy to forget "
            "when an input is added or removed.",
     .remedy = "Add or remove inputs, or correct the attribute that counts them.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
