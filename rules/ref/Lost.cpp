#include "analyzer/state/BufferProvenance.h"
#include "rules/Rule.h"
#include "rules/TypeMismatchReport.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  for (const TypeMismatches::TypeMismatch &mismatch :
       context.get<TypeMismatches>().of(TypeMismatches::Kind::ValueForRef))
    if (const Node *borrower = context.get<BufferProvenance>().of(*mismatch.value).borrower)
      reportTypeMismatch(
          context, mismatch,
          formatMessage("the ref is lost at {0}, so keep it there or go round that op", *borrower))
          .note(*borrower, "{0} takes a ref and gives a value", *borrower);
}

constexpr llvm::StringLiteral bad = R"(
node { name: "w" op: "VariableV2"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } } }
node { name: "w/read" op: "Identity" input: "w" attr { key: "T" value { type: DT_FLOAT } } }
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "set" op: "Assign" input: "w/read" input: "x"
       attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "w" op: "VariableV2"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } } }
node { name: "w/read" op: "Identity" input: "w" attr { key: "T" value { type: DT_FLOAT } } }
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "set" op: "Assign" input: "w" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr Rule refLost{
    {.name = "ref-lost",
     .severity = Severity::Error,
     .summary =
         "A ref has passed through an op that gives only its value, and is then needed as a ref.",
     .why = "`Identity`, `Switch`, `Merge`, `Enter`, `Exit` and `NextIteration` take a ref and "
            "give a value, so TensorFlow refuses a write to their output. Each has a form that "
            "keeps the ref, with `Ref` before its name.",
     .remedy = "Take the variable itself, or use the `Ref` form of each op on the way.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
