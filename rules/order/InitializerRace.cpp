#include "rules/Rule.h"
#include "rules/order/RaceReport.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  reportRaces(context, Race::Kind::Initializer,
              "the read may come before the variable has a value");
}

constexpr llvm::StringLiteral bad = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "w" op: "VarHandleOp"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "w" } } }
node { name: "w/Assign" op: "AssignVariableOp" input: "w" input: "x"
       attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "w/read" op: "ReadVariableOp" input: "w"
       attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "copy" op: "VarHandleOp"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "copy" } } }
node { name: "copy/Assign" op: "AssignVariableOp" input: "copy" input: "w/read"
       attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "init" op: "NoOp" input: "^w/Assign" input: "^copy/Assign" }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "w" op: "VarHandleOp"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "w" } } }
node { name: "w/Assign" op: "AssignVariableOp" input: "w" input: "x"
       attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "w/read" op: "ReadVariableOp" input: "w" input: "^w/Assign"
       attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "copy" op: "VarHandleOp"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "copy" } } }
node { name: "copy/Assign" op: "AssignVariableOp" input: "copy" input: "w/read"
       attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "init" op: "NoOp" input: "^w/Assign" input: "^copy/Assign" }
)";

constexpr Rule orderInitializerRace{
    {.name = "order-initializer-race",
     .severity = Severity::Warning,
     .summary = "A step initialises a variable and reads it, in no fixed order.",
     .why = "The read fails if it comes first, so the step works on some runs and not on others. "
            "It usually comes from making one variable's initial value from another variable.",
     .remedy = "Use `initialized_value()`, or add a control edge from the initialiser to the read.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
