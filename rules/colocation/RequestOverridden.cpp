#include "analyzer/placement/Colocation.h"
#include "fixer/Edits.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  for (auto [node, winner] : context.get<Colocation>().overrides())
    // Python makes one such op with each variable, in whatever device scope it is.
    if (node->op->semantics.effects[0] != Effect::Probe)
      context
          .report(*node, "{0} asks for {1}, but will run on {2} with {3}; clear its device", *node,
                  quote(node->device), quote(winner->device), *winner)
          .fix("clear the device", node, clearDevice())
          .note(*winner, "{0} is on {1}", *winner, quote(winner->device));
}

constexpr llvm::StringLiteral bad = R"(
node { name: "w" op: "VarHandleOp" device: "/device:CPU:0"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "w" } } }
node { name: "y" op: "ReadVariableOp" input: "w" device: "/device:GPU:0"
       attr { key: "dtype" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "w" op: "VarHandleOp" device: "/device:CPU:0"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "w" } } }
node { name: "y" op: "ReadVariableOp" input: "w" attr { key: "dtype" value { type: DT_FLOAT } } }
)";

constexpr Rule colocationRequestOverridden{
    {.name = "colocation-request-overridden",
     .severity = Severity::Note,
     .summary = "An op asks for one device, and will run on that of the state that it takes.",
     .why = "A ref or a handle ties an op to its variable, and the variable's device wins. Nothing "
            "fails, but the op does not run where the graph says.",
     .remedy = "Clear the op's device, or move the variable.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
