#include "rules/Rule.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  for (const Node *node : context.nodes()) {
    StateKind kind = node->op->semantics.makes;
    if (kind == StateKind::RefVariable || kind == StateKind::TemporaryVariable)
      context.report(*node, "{0} is a deprecated ref variable; make it a resource variable", *node)
          .migrate(*node);
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "w" op: "VariableV2"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "w" op: "VarHandleOp"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "w" } } }
)";

constexpr Rule refVariable{
    {.name = "ref-variable",
     .severity = Severity::Warning,
     .summary = "A variable is a deprecated ref variable.",
     .why = "What is read from a ref variable shares its buffer, so a later write shows through "
            "it, and results can depend on timing and on placement. Functions, XLA, TensorFlow "
            "Lite and `tf.saved_model.load` do not support ref variables, or only in part.",
     .remedy = "Make it a resource variable: `VarHandleOp`, with `ReadVariableOp` and "
               "`AssignVariableOp`. In Python, call `tf.compat.v1.enable_resource_variables()` "
               "before building the graph. The checkpoint stays the same.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
