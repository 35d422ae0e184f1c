#include "rules/Rule.h"
#include "rules/order/RaceReport.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  reportRaces(context, Race::Kind::ReadWrite, "what is read depends on timing");
}

constexpr llvm::StringLiteral bad = R"(
node { name: "count" op: "VarHandleOp"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "count" } } }
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "bump" op: "AssignAddVariableOp" input: "count" input: "x"
       attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "value" op: "ReadVariableOp" input: "count"
       attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "step" op: "NoOp" input: "^bump" input: "^value" }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "count" op: "VarHandleOp"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "count" } } }
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "bump" op: "AssignAddVariableOp" input: "count" input: "x"
       attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "value" op: "ReadVariableOp" input: "count" input: "^bump"
       attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "step" op: "NoOp" input: "^bump" input: "^value" }
)";

constexpr Rule orderReadWrite{
    {.name = "order-read-write",
     .severity = Severity::Warning,
     .summary = "One step reads a variable and writes it, in no fixed order.",
     .why = "The reader may get the old value or the new one, and with a ref variable a mix of "
            "both. For a ref variable, what counts is the op that uses the numbers, not the `read` "
            "node before it. Two nodes share a step if some node needs both, if one signature "
            "does, or if `--fetch` names both.",
     .remedy = "Add a control edge from the access that should come first to the other.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
