#include "rules/Rule.h"

namespace tftidy::rules {

static std::string adviceFor(const OpDef &op) {
  std::string counterpart = op.semantics.resourceForm.str();
  return counterpart.empty() ? "" : "; use " + counterpart;
}

static void check(RuleContext &context) {
  for (const Node *node : context.graph.nodes) {
    StateKind kind = node->op->semantics.makes;
    bool isVariable = kind == StateKind::RefVariable || kind == StateKind::TemporaryVariable;
    if (kind != StateKind::None && !isVariable && !node->outputs.empty() &&
        node->outputs.front().isRef())
      context
          .report(*node, "{0} is {1}, whose handle is a deprecated ref{2}", *node,
                  withArticle(node->op->name), adviceFor(*node->op))
          .migrate(*node);
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "queue" op: "FIFOQueue"
       attr { key: "component_types" value { list { type: DT_FLOAT } } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "queue" op: "FIFOQueueV2"
       attr { key: "component_types" value { list { type: DT_FLOAT } } } }
)";

constexpr Rule refHandle{
    {.name = "ref-handle",
     .severity = Severity::Note,
     .summary = "A queue, table, reader or stack has a deprecated ref as its handle.",
     .why = "These ops are from before resources, and name their object with a ref to a string. "
            "They still work, but not inside functions, and converters do not take them.",
     .remedy =
         "Use the op with `V2` after its name, and the same for the ops that take its handle.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
