#include "rules/Rule.h"
#include "rules/TypeMismatchReport.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  for (const TypeMismatches::TypeMismatch &mismatch :
       context.get<TypeMismatches>().of(TypeMismatches::Kind::RefDtype))
    reportTypeMismatch(context, mismatch, "give the variable and its users one dtype");
}

constexpr llvm::StringLiteral bad = R"(
node { name: "w" op: "VariableV2"
       attr { key: "dtype" value { type: DT_HALF } } attr { key: "shape" value { shape {} } } }
node { name: "w/read" op: "Identity" input: "w" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "w" op: "VariableV2"
       attr { key: "dtype" value { type: DT_HALF } } attr { key: "shape" value { shape {} } } }
node { name: "w/read" op: "Identity" input: "w" attr { key: "T" value { type: DT_HALF } } }
)";

constexpr Rule refTypeMismatch{
    {.name = "ref-type-mismatch",
     .severity = Severity::Error,
     .summary = "A ref variable is not of the dtype that its user takes.",
     .why = "TensorFlow refuses the graph. It usually comes from changing a variable's `dtype` and "
            "leaving its initialiser and its readers as they were.",
     .remedy = "Give the variable and the ops that take it one dtype. Cast after reading and "
               "before writing.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
