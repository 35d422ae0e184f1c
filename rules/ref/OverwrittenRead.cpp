#include "analyzer/order/Branches.h"
#include "analyzer/order/HappensBefore.h"
#include "analyzer/order/Steps.h"
#include "analyzer/state/Accesses.h"
#include "analyzer/state/Views.h"
#include "rules/Rule.h"

namespace tftidy::rules {

/// The node at which the graph means to keep the value that `user` takes: an Identity of its own
/// that the write waits for; or the variable's `read`, if the write is made to wait for just that,
/// or if the user takes the write's result as well.
static const Node *keeperOf(const Provenance &value, const Node &write, const Node &user,
                            HappensBefore &order) {
  if (value.snapshot)
    return order.isBefore(*value.snapshot, write) ? value.snapshot : nullptr;
  bool takesBoth =
      llvm::any_of(user.inputs, [&](const Input &input) { return input.value->node == &write; });
  return llvm::is_contained(write.controls, value.borrower) ||
                 (takesBoth && !order.isBefore(write, *value.borrower))
             ? value.borrower
             : nullptr;
}

static void checkVariable(RuleContext &context, Accesses::Group group) {
  const auto &views = context.get<Views>();
  auto &budget = context.get<WorkBudget>();
  auto writes = llvm::filter_to_vector(group, [](const Access &access) {
    return isWrite(access.effect) && access.effect != Effect::Destroy &&
           access.node->boolAttribute("validate_shape") != false;
  });
  std::optional<FindingBuilder> finding;
  for (const Access &use : group) {
    const Provenance &value = views.of(*use.through);
    if (use.effect != Effect::Read || !use.isDirect() || !value.borrower)
      continue;
    for (const Access &write : writes) {
      if (!budget.spend())
        return;
      if (use.node == write.node || !context.get<Steps>().mayShareStep(*write.node, *use.node))
        continue;
      auto &order = context.get<HappensBefore>();
      const Node *keeper = keeperOf(value, *write.node, *use.node, order);
      if (!keeper || !order.isBefore(*write.node, *use.node) ||
          context.get<Branches>().exclude(use, write) || budget.isSpent())
        continue;
      if (!finding)
        finding.emplace(context.report(
            *use.node,
            "{0} uses {1} after {2} has changed {3} in place, so it gets the new value and "
            "not the one that was read; copy it with a Snapshot",
            *use.node, *keeper, *write.node, *use.resource));
      finding->noteOnce(*use.node, "so does {0}", *use.node)
          .noteOnce(*keeper, "{0} shares the variable's buffer", *keeper)
          .noteOnce(*write.node, "{0} writes to that buffer", *write.node);
    }
  }
}

static void check(RuleContext &context) {
  for (const Body &body : context.graph.bodies)
    for (Accesses::Group group : context.get<Accesses>().in(body))
      if (group.front().resource->isRefVariable())
        checkVariable(context, group);
}

constexpr llvm::StringLiteral bad = R"(
node { name: "v" op: "VariableV2"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } } }
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "old" op: "Identity" input: "v" attr { key: "T" value { type: DT_FLOAT } } }
node { name: "new" op: "AssignAdd" input: "v" input: "x" input: "^old"
       attr { key: "T" value { type: DT_FLOAT } } }
node { name: "change" op: "Sub" input: "new" input: "old"
       attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "v" op: "VariableV2"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } } }
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "old" op: "Snapshot" input: "v" attr { key: "T" value { type: DT_FLOAT } } }
node { name: "new" op: "AssignAdd" input: "v" input: "x" input: "^old"
       attr { key: "T" value { type: DT_FLOAT } } }
node { name: "change" op: "Sub" input: "new" input: "old"
       attr { key: "T" value { type: DT_FLOAT } } }
)";

const Rule refOverwrittenRead{
    {.name = "ref-overwritten-read",
     .severity = Severity::Warning,
     .summary = "A value that was read from a ref variable before a write is used after it.",
     .why = "`Identity` does not copy: its output shares the variable's buffer, and a write in "
            "place changes it too. So `new - old` is 0. Across devices the value is copied, and "
            "the same graph gives another result.",
     .remedy = "Keep the old value with an op that copies, such as `Snapshot` or `v * 1`, or use a "
               "resource variable, whose reads do not change.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
