#include "analyzer/order/Branches.h"
#include "analyzer/order/HappensBefore.h"
#include "analyzer/state/Accesses.h"
#include "analyzer/state/BufferProvenance.h"
#include "rules/Rule.h"

namespace tftidy::rules {

namespace {

/// The writes that change a ref variable's buffer in place.
class Writes {
public:
  explicit Writes(Accesses::Group group) {
    for (const Access &access : group) {
      if (!isWrite(access.effect) || access.effect == Effect::Destroy ||
          access.node->boolAttribute("validate_shape") == false)
        continue;
      all.push_back(&access);
      byNode[access.node] = &access;
      for (const Node *control : access.node->controls)
        waitingFor[control].push_back(&access);
    }
  }

  bool empty() const { return all.empty(); }

  /// Those from which the graph means to keep the value that `user` takes. An Identity of its own
  /// is meant to outlast any write that follows it. The variable's `read` is, if a write is made to
  /// wait for just that, or if the user takes the write's result as well.
  llvm::SmallVector<const Access *> outlastedBy(const Provenance &value, const Node &user,
                                                HappensBefore &order) const {
    if (value.snapshot)
      return llvm::filter_to_vector(
          all, [&](const Access *write) { return order.isBefore(*value.snapshot, *write->node); });
    llvm::SmallVector<const Access *> writes = waitingFor.lookup(value.borrower);
    for (const Input &input : user.inputs)
      if (const Access *write = byNode.lookup(input.value->node);
          write && !order.isBefore(*write->node, *value.borrower))
        writes.push_back(write);
    return writes;
  }

private:
  llvm::SmallVector<const Access *> all;
  llvm::DenseMap<const Node *, const Access *> byNode;
  llvm::DenseMap<const Node *, llvm::SmallVector<const Access *>> waitingFor;
};

} // namespace

static void checkVariable(RuleContext &context, Accesses::Group group) {
  Writes writes(group);
  if (writes.empty())
    return;
  const auto &views = context.get<BufferProvenance>();
  auto &budget = context.get<WorkBudget>();
  auto &order = context.get<HappensBefore>();
  std::optional<FindingBuilder> finding;
  for (const Access &use : group) {
    const Provenance &value = views.of(*use.through);
    if (use.effect != Effect::Read || !use.isDirect() || !value.borrower || budget.isSpent())
      continue;
    const Node *keeper = value.snapshot ? value.snapshot : value.borrower;
    auto outlasted = writes.outlastedBy(value, *use.node, order);
    for (const Access &write : llvm::make_pointee_range(outlasted)) {
      if (use.node == write.node || !order.isBefore(*write.node, *use.node) ||
          context.get<Branches>().exclude(use, write) || budget.isSpent())
        continue;
      if (!finding)
        finding.emplace(context.report(
            *use.node,
            "{0} uses {1} after {2} has changed {3} in place, so it gets the new value and "
            "not the one that was read; copy it with a Snapshot",
            *use.node, *keeper, *write.node, *use.resource));
      finding->about(subjectOf(use.resource->declarations))
          .noteOnce(*use.node, "so does {0}", *use.node)
          .noteOnce(*keeper, "{0} shares the variable's buffer", *keeper)
          .noteOnce(*write.node, "{0} writes to that buffer", *write.node);
    }
  }
}

static void check(RuleContext &context) {
  for (const Body &body : context.graph.bodies)
    for (Accesses::Group group : context.get<Accesses>().groupsIn(body))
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

constexpr Rule refOverwrittenRead{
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
