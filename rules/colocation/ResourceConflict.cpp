#include "rules/Rule.h"
#include "rules/colocation/TieChain.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  auto &colocation = context.get<Colocation>();
  auto subjects = subjectsOfConflicts(context.graph, colocation);
  for (const Colocation::Conflict &conflict : colocation.conflicts()) {
    if (conflict.tie.kind != ColocationConstraint::Kind::Edge)
      continue;
    const Node &first = *conflict.first;
    const Node &second = *conflict.second;
    FindingBuilder finding = context.report(
        *conflict.tie.node,
        "{0} must run with both {1}, on {2}, and {3}, on {4}; put them on one device",
        *conflict.tie.node, second, quote(second.device), first, quote(first.device));
    finding.about(subjects.lookup(&colocation.leaderOf(first)));
    for (const Node *holder : {&second, &first})
      finding.note(*holder, "{0} lives on {1}", *holder, quote(holder->device));
    explainTies(finding, colocation, second, first);
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "w" op: "VarHandleOp" device: "/device:GPU:0"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "w" } } }
node { name: "slot" op: "VarHandleOp" device: "/device:CPU:0"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "slot" } } }
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "train" op: "ResourceApplyAdagrad" input: "w" input: "slot" input: "x" input: "x"
       attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "w" op: "VarHandleOp" device: "/device:GPU:0"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "w" } } }
node { name: "slot" op: "VarHandleOp" device: "/device:GPU:0"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "slot" } } }
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "train" op: "ResourceApplyAdagrad" input: "w" input: "slot" input: "x" input: "x"
       attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr Rule colocationResourceConflict{
    {.name = "colocation-resource-conflict",
     .severity = Severity::Error,
     .summary = "One op takes refs or handles of state that lives on different devices.",
     .why = "An op runs where its state is, and state does not move, so TensorFlow refuses the "
            "graph even with soft placement. A typical cause is an optimiser slot that was made by "
            "hand, outside the variable's device scope.",
     .remedy = "Put the variables on one device.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
