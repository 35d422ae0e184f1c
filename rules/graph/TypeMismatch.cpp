#include "rules/Rule.h"
#include "rules/TypeMismatchReport.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  for (const TypeMismatches::TypeMismatch &mismatch :
       context.get<TypeMismatches>().of(TypeMismatches::Kind::Dtype))
    reportTypeMismatch(context, mismatch, "correct one of the dtypes, or add a Cast");
}

constexpr llvm::StringLiteral bad = R"(
node { name: "training" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "testing" op: "LogicalNot" input: "training" }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "training" op: "Placeholder" attr { key: "dtype" value { type: DT_BOOL } } }
node { name: "testing" op: "LogicalNot" input: "training" }
)";

constexpr Rule graphTypeMismatch{
    {.name = "graph-type-mismatch",
     .severity = Severity::Error,
     .summary = "A tensor is not of the dtype that its user takes.",
     .why = "TensorFlow converts nothing by itself, and refuses the graph. A typical cause is a "
            "tool that replaces inputs with placeholders and makes all of them `float32`.",
     .remedy = "Correct the dtype of the node that gives the tensor, or of its user, or put a "
               "`Cast` between them.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
