#include "analyzer/state/BufferProvenance.h"
#include "fixer/Edits.h"
#include "fixer/Unfreeze.h"
#include "rules/Rule.h"
#include "rules/TypeMismatchReport.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  for (const TypeMismatches::TypeMismatch &mismatch :
       context.get<TypeMismatches>().of(TypeMismatches::Kind::ValueForRef)) {
    if (context.get<BufferProvenance>().of(*mismatch.value).borrower)
      continue; // That is `ref-lost`.
    bool isFrozen = lookThroughCopies(*mismatch.value).node->role() == Role::Constant;
    FindingBuilder finding = reportTypeMismatch(
        context, mismatch,
        isFrozen ? "the variable seems to have been frozen, so remove the ops that write it"
                 : "give it a variable");
    if (!isFrozen)
      continue;
    auto users = llvm::map_to_vector(mismatch.uses, [](const Use &use) { return use.node; });
    finding.fix(planUnfreezing(users), users,
                [](const EditContext &edit) { unfreeze(edit.nodes, edit.ops, edit.patch); });
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "mean" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "update" op: "AssignSub" input: "mean" input: "mean"
       attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "update" op: "Sub" input: "mean" input: "mean"
       attr { key: "T" value { type: DT_FLOAT } } }
node { name: "mean" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
)";

constexpr Rule refInputNotRef{
    {.name = "ref-input-not-ref",
     .severity = Severity::Error,
     .summary = "An op that needs a ref is given a value.",
     .why = "TensorFlow refuses the graph. This is the fault of frozen graphs: freezing turns each "
            "variable into a constant, and leaves the `Assign`, `AssignSub` or `RefSwitch` that "
            "took it, typically in the updates of batch normalisation.",
     .remedy = "Remove the update, or freeze the inference graph and not the training graph. A "
               "leftover `RefSwitch` becomes a `Switch`.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
