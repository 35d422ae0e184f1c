#include "analyzer/state/VariableName.h"
#include "rules/Rule.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  for (const Node *node : context.nodes()) {
    if (node->op->semantics.makes != StateKind::RefVariable)
      continue;
    auto names = possibleNamesOf(*node, context.analyses);
    if (names.empty())
      context.report(
          *node,
          "{0} has no `shared_name`, `_class` or location to name it; give it a `shared_name`",
          *node);
    else if (names.size() > 1)
      context.report(*node, "`_class` gives {0} several names ({1}); give it a `shared_name`",
                     *node, llvm::join(llvm::map_to_vector(names, quote), ", "));
  }
}

constexpr llvm::StringLiteral bad = R"(
func.func @main() {
  %v = "tf.VariableV2"() {_class = ["loc:@a", "loc:@b"], shape = #tf_type.shape<>, shared_name = ""}
      : () -> tensor<!tf_type.f32ref>
  return
}
)";

constexpr llvm::StringLiteral good = R"(
func.func @main() {
  %v = "tf.VariableV2"() {_class = ["loc:@a", "loc:@b"], shape = #tf_type.shape<>, shared_name = "a"}
      : () -> tensor<!tf_type.f32ref>
  return
}
)";

constexpr Rule colocationAmbiguousVariable{
    {.name = "colocation-ambiguous-variable",
     .severity = Severity::Warning,
     .summary = "A ref variable in MLIR has several possible names, or none.",
     .why = "With no `shared_name`, a variable takes its name from its `_class`, or from that of "
            "the `Identity` that reads it, or from its location. Without exactly one name it "
            "cannot be matched with a checkpoint, and cannot become a resource variable.",
     .remedy = "Give the variable a `shared_name`.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
