#include "rules/Rule.h"
#include "rules/TypeMismatchReport.h"

namespace tftidy::rules {

static llvm::StringRef adviceFor(const Value &value) {
  if (value.isResource())
    return "use the op for resources, or read the variable with a ReadVariableOp";
  return value.isRef() ? "use the op for refs, or migrate the variable too"
                       : "use the op for plain tensors, as there is no variable";
}

static void check(RuleContext &context) {
  for (const TypeMismatches::TypeMismatch &mismatch :
       context.get<TypeMismatches>().of(TypeMismatches::Kind::Resource))
    reportTypeMismatch(context, mismatch, adviceFor(*mismatch.value));
}

constexpr llvm::StringLiteral bad = R"(
node { name: "w" op: "VarHandleOp"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "w" } } }
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "set" op: "Assign" input: "w" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "w" op: "VarHandleOp"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "w" } } }
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "set" op: "AssignVariableOp" input: "w" input: "x"
       attr { key: "dtype" value { type: DT_FLOAT } } }
)";

constexpr Rule refResourceMismatch{
    {.name = "ref-resource-mismatch",
     .severity = Severity::Error,
     .summary = "A resource handle is used as a ref or a value, or the reverse.",
     .why = "The two kinds of variable have separate ops, and TensorFlow refuses a mix. It comes "
            "from migrating a variable and not its users, or from freezing a resource variable "
            "with a tool that knows only `ReadVariableOp`.",
     .remedy = "Use `ReadVariableOp`, `AssignVariableOp` and the `Resource` ops with a handle, and "
               "the plain ops with a ref or a value.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
