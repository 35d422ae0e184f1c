#include "analyzer/order/Branches.h"
#include "analyzer/order/Steps.h"
#include "rules/Rule.h"

#include "llvm/ADT/SetVector.h"

namespace tftidy::rules {

/// The nearest node that `root` needs, that takes a tensor from a Switch, and that is not the
/// Identity that marks a branch; or null.
static const Node *awaitedInBranch(const Node &root, RuleContext &context) {
  const Branches &branches = context.get<Branches>();
  llvm::SmallSetVector<const Node *, 16> awaited;
  awaited.insert(&root);
  for (std::size_t next = 0; next < awaited.size() && context.get<WorkBudget>().spend(); ++next) {
    const Node &node = *awaited[next];
    if (next > 0 && node.role() != Role::Identity &&
        llvm::any_of(node.inputs,
                     [](const Input &input) { return input.value->node->role() == Role::Switch; }))
      return &node;
    node.forEachPredecessor([&](const Node &source) {
      if (branches.isConditional(source))
        awaited.insert(&source);
    });
  }
  return nullptr;
}

static void check(RuleContext &context) {
  if (context.graph.bodies.empty())
    return;
  for (const Step &step : context.get<Steps>().of(context.graph.bodies.front())) {
    if (step.kind != Step::Kind::Training && step.kind != Step::Kind::Fetch)
      continue;
    for (const Node *root : step.roots) {
      // A training op that was made in a branch is listed too, and the cond's result waits for it.
      if (!context.get<Topology>().edges().successors(root->id).empty() ||
          !context.get<Branches>().isConditional(*root) || root->role() == Role::Switch)
        continue;
      if (const Node *awaited = awaitedInBranch(*root, context))
        context
            .report(*root,
                    "{0} waits for {1}, which is in one branch of a cond, so it silently does "
                    "nothing when the other is taken",
                    *root, *awaited)
            .note(*awaited, "wait for the cond's result, and not for {0}", *awaited);
    }
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "p" op: "Placeholder" attr { key: "dtype" value { type: DT_BOOL } } }
node { name: "s" op: "Switch" input: ["p", "p"] attr { key: "T" value { type: DT_BOOL } } }
node { name: "then" op: "LogicalNot" input: "s:1" }
node { name: "train" op: "NoOp" input: "^then" }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "p" op: "Placeholder" attr { key: "dtype" value { type: DT_BOOL } } }
node { name: "s" op: "Switch" input: ["p", "p"] attr { key: "T" value { type: DT_BOOL } } }
node { name: "then" op: "LogicalNot" input: "s:1" }
node { name: "cond" op: "Merge" input: ["s", "then"]
       attr { key: "T" value { type: DT_BOOL } } attr { key: "N" value { i: 2 } } }
node { name: "train" op: "NoOp" input: "^cond" }
)";

constexpr Rule orderSkippedStep{
    {.name = "order-skipped-step",
     .severity = Severity::Warning,
     .summary = "A training op waits for a node in one branch of a cond.",
     .why = "When the other branch is taken, that node is dead, and so is all that waits for it. "
            "`Session.run` returns as usual, and nothing was trained. It comes from an update that "
            "was made inside `tf.cond` and went into `update_ops`.",
     .remedy = "Make the update part of the branch's result, and wait for the cond.",
     .bad = bad,
     .good = good,
     .exampleFlags = "--fetch train"},
    check,
};

} // namespace tftidy::rules
