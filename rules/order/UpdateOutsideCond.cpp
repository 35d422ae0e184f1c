#include "analyzer/order/Branches.h"
#include "analyzer/order/Steps.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static bool isInBranch(const Node &user, const Branches &branches) {
  // A branch may return the update as it is, through a Switch of which one side is used.
  auto isUsed = [](const Value &output) { return !output.uses.empty(); };
  return user.role() == Role::Switch ? llvm::count_if(user.outputs, isUsed) == 1
                                     : branches.isConditional(user);
}

/// The nodes that need the update, if they are all in one branch; else none.
static llvm::SmallVector<const Node *> usersInOneBranch(const Node &update, RuleContext &context) {
  const Branches &branches = context.get<Branches>();
  auto runTogether = [&](const Node &first, const Node &second) {
    return &first == &second ||
           (first.role() != Role::Switch && second.role() != Role::Switch &&
            branches.implies(first, second) && branches.implies(second, first));
  };
  llvm::SmallVector<const Node *> users;
  for (Vertex id : context.get<Topology>().edges().successors(update.id)) {
    const Node &user = *users.emplace_back(context.graph.nodes[id]);
    if (!isInBranch(user, branches) || !runTogether(user, *users.front()))
      return {};
  }
  return users;
}

static void check(RuleContext &context) {
  if (!context.graph.traits.namesAreKeys)
    return;
  for (Accesses::Group group : context.get<Accesses>().in(context.graph.bodies.front())) {
    if (!group.front().resource->isVariable())
      continue;
    for (const Access &access : group) {
      const Node &update = *access.node;
      if (!access.isDirect() || !isWrite(access.effect) || access.effect == Effect::Unknown ||
          context.get<Branches>().isConditional(update) || context.get<Steps>().isAskedFor(update))
        continue;
      llvm::SmallVector<const Node *> users = usersInOneBranch(update, context);
      if (users.empty())
        continue;
      FindingBuilder finding = context.report(
          update,
          "{0} {1} {2} whichever branch is taken, though only one branch of a cond waits for it; "
          "make it inside that branch's function",
          update, verbFor(access.effect), *access.resource);
      for (const Node *user : users)
        finding.noteOnce(*user, "{0} waits for it", *user);
    }
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "p" op: "Placeholder" attr { key: "dtype" value { type: DT_BOOL } } }
node { name: "seen" op: "VarHandleOp" attr { key: "dtype" value { type: DT_BOOL } }
       attr { key: "shape" value { shape {} } } }
node { name: "s" op: "Switch" input: ["p", "p"] attr { key: "T" value { type: DT_BOOL } } }
node { name: "update" op: "AssignVariableOp" input: ["seen", "p"]
       attr { key: "dtype" value { type: DT_BOOL } } }
node { name: "then" op: "LogicalNot" input: ["s:1", "^update"] }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "p" op: "Placeholder" attr { key: "dtype" value { type: DT_BOOL } } }
node { name: "seen" op: "VarHandleOp" attr { key: "dtype" value { type: DT_BOOL } }
       attr { key: "shape" value { shape {} } } }
node { name: "s" op: "Switch" input: ["p", "p"] attr { key: "T" value { type: DT_BOOL } } }
node { name: "update" op: "AssignVariableOp" input: ["seen", "s:1"]
       attr { key: "dtype" value { type: DT_BOOL } } }
node { name: "then" op: "LogicalNot" input: ["s:1", "^update"] }
)";

constexpr Rule orderUpdateOutsideCond{
    {.name = "order-update-outside-cond",
     .severity = Severity::Warning,
     .summary = "An update that only one branch of a cond waits for runs with either branch.",
     .why = "Only the ops that are made inside a branch's function are conditional. A moving "
            "average that is made before `tf.cond`, and waited for in the training branch, also "
            "moves during evaluation.",
     .remedy = "Make the update inside the function of the branch.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
