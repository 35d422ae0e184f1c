#include "rules/Rule.h"
#include "rules/order/RaceReport.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  reportRaces(context, Race::Kind::WriteWrite, "its value depends on timing");
}

constexpr llvm::StringLiteral bad = R"(
node { name: "w" op: "VarHandleOp"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "w" } } }
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "reset" op: "AssignVariableOp" input: "w" input: "x"
       attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "add" op: "AssignAddVariableOp" input: "w" input: "x"
       attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "step" op: "NoOp" input: "^reset" input: "^add" }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "w" op: "VarHandleOp"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "w" } } }
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "reset" op: "AssignVariableOp" input: "w" input: "x"
       attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "add" op: "AssignAddVariableOp" input: "w" input: "x" input: "^reset"
       attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "step" op: "NoOp" input: "^reset" input: "^add" }
)";

constexpr Rule orderWriteWrite{
    {.name = "order-write-write",
     .severity = Severity::Warning,
     .summary = "One step writes a variable twice, in no fixed order.",
     .why = "A step runs its nodes in any order that the edges allow, and TensorFlow never reports "
            "a race. The order in which Python made the nodes does not count, and "
            "`control_dependencies([a, b])` does not order `a` and `b`. Additions to one variable "
            "commute, and are not reported, if it is one integer or they hold its exclusive lock: "
            "a ref op needs "
            "`use_locking`, and `ResourceScatterAdd` never has it.",
     .remedy = "Add a control edge from the write that should come first to the other.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
