#include "fixer/Edits.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  for (const Body &body : context.graph.bodies) {
    auto isOld = [](const Node *node) {
      return node->role() == Role::Switch || node->op->semantics.makes == StateKind::TensorArray;
    };
    auto first = llvm::find_if(body.nodes, isOld);
    if (first == body.nodes.end())
      continue;
    auto count = [&](auto holds) { return llvm::count_if(body.nodes, holds); };
    std::size_t loops = count([](const Node *node) { return node->role() == Role::LoopCond; });
    std::size_t switches = count([](const Node *node) { return node->role() == Role::Switch; });
    // The fix replaces the whole graph, which a patch cannot; see driver/upgrade/ControlFlowFix.h.
    context
        .report(**first, "the graph has TensorFlow 1's control flow: {0}, {1} and {2}",
                pluralize(switches, "Switch node"), pluralize(loops, "loop"),
                pluralize(count(isOld) - switches, "tensor array"))
        .about(subjectOf(body))
        .fix("convert it to If, While and tensor lists", *first, [](const EditContext &) {})
        .unfixable("only a top-level graph is converted",
                   context.graph.traits.namesAreKeys && body.kind != BodyKind::Graph);
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "p" op: "Placeholder" attr { key: "dtype" value { type: DT_BOOL } } }
node { name: "s" op: "Switch" input: ["p", "p"] attr { key: "T" value { type: DT_BOOL } } }
node { name: "then" op: "LogicalNot" input: "s:1" }
node { name: "cond" op: "Merge" input: ["s", "then"]
       attr { key: "T" value { type: DT_BOOL } } attr { key: "N" value { i: 2 } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "p" op: "Placeholder" attr { key: "dtype" value { type: DT_BOOL } } }
node { name: "cond" op: "LogicalNot" input: "p" }
)";

constexpr Rule graphV1ControlFlow{
    {.name = "graph-v1-control-flow",
     .severity = Severity::Warning,
     .summary = "The graph has conds, loops or tensor arrays in the form of TensorFlow 1.",
     .why = "TensorFlow 2 runs them, but `tf.GradientTape` cannot go through them, and TFLite's "
            "converter refuses them. This rule is off unless `--select` gives its whole name. The "
            "fix leaves what it cannot convert, and says why; see "
            "[Exporting](exporting.md#conds-and-loops).",
     .remedy =
         "Run `tf-tidy fix --select ref-variable,graph-v1-control-flow`, or `tf-tidy export`.",
     .bad = bad,
     .good = good,
     .exampleFlags = "--select graph-v1-control-flow"},
    check,
    /*isOptIn=*/true,
};

} // namespace tftidy::rules
