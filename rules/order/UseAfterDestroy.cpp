#include "analyzer/order/Branches.h"
#include "analyzer/order/HappensBefore.h"
#include "analyzer/order/Steps.h"
#include "analyzer/state/Accesses.h"
#include "rules/Rule.h"

namespace tftidy::rules {

/// An anonymous resource lives for as long as any handle to it does.
static bool canBeDestroyed(const Resource &resource) {
  const Node &maker = resource.declaration();
  return !maker.has(Trait::Anonymous) &&
         maker.stringAttribute("shared_name") != anonymousSharedName;
}

static bool mayBeRecreated(RuleContext &context, Accesses::Group group, const Access &destroy,
                           const Access &use) {
  auto &order = context.get<HappensBefore>();
  return llvm::any_of(group, [&](const Access &access) {
    if (access.effect != Effect::Assign && access.effect != Effect::Unknown)
      return false;
    return !context.get<WorkBudget>().spend() || access.node == destroy.node ||
           access.node == use.node ||
           (!order.isBefore(*access.node, *destroy.node) &&
            !order.isBefore(*use.node, *access.node) &&
            context.get<Steps>().sharedBy(*access.node, *use.node));
  });
}

namespace {

struct Hazard {
  const Access *use;
  const Access *destroy;
  bool isCertain;
};

} // namespace

/// One that is certain to fail, if there is any.
static std::optional<Hazard> findHazard(RuleContext &context, Accesses::Group group) {
  auto &budget = context.get<WorkBudget>();
  std::optional<Hazard> found;
  for (const Access &destroy : group) {
    if (destroy.effect != Effect::Destroy)
      continue;
    auto &branches = context.get<Branches>();
    for (const Access &use : group) {
      if (!budget.spend())
        return found;
      bool needsObject =
          use.needsValue() || use.effect == Effect::Put || use.effect == Effect::Take;
      if (!needsObject || use.isProbed || use.node == destroy.node ||
          branches.exclude(use, destroy) ||
          !context.get<HappensBefore>().isBefore(*destroy.node, *use.node) ||
          mayBeRecreated(context, group, destroy, use) || budget.isSpent())
        continue;
      if (use.isCertain && destroy.isCertain && branches.implies(use, destroy) &&
          !use.node->body->hasBranches)
        return Hazard{&use, &destroy, true};
      found = found.value_or(Hazard{&use, &destroy, false});
    }
  }
  return found;
}

static void checkResource(RuleContext &context, Accesses::Group group) {
  std::optional<Hazard> hazard = findHazard(context, group);
  if (!hazard)
    return;
  auto [use, destroy, isCertain] = *hazard;
  context
      .report(*use->node, "{0} {1} {2} after {3} has destroyed it; make that op wait for this one",
              *use->node, verbFor(use->effect), *use->resource, *destroy->node)
      .about(subjectOf(use->resource->declarations))
      .lowerTo(Severity::Warning, !isCertain)
      .note(*destroy->node, "{0} destroys it", *destroy->node)
      .note(use->resource->declaration(), "{0} is declared here", *use->resource);
}

static void check(RuleContext &context) {
  for (const Body &body : context.graph.bodies)
    for (Accesses::Group group : context.get<Accesses>().in(body))
      if (llvm::is_contained(llvm::map_range(group, std::mem_fn(&Access::effect)),
                             Effect::Destroy) &&
          canBeDestroyed(*group.front().resource))
        checkResource(context, group);
}

constexpr llvm::StringLiteral bad = R"(
node { name: "w" op: "VarHandleOp"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "w" } } }
node { name: "free" op: "DestroyResourceOp" input: "w" }
node { name: "y" op: "ReadVariableOp" input: "w" input: "^free"
       attr { key: "dtype" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "w" op: "VarHandleOp"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "w" } } }
node { name: "free" op: "DestroyResourceOp" input: "w" input: "^y" }
node { name: "y" op: "ReadVariableOp" input: "w" attr { key: "dtype" value { type: DT_FLOAT } } }
)";

constexpr Rule orderUseAfterDestroy{
    {.name = "order-use-after-destroy",
     .severity = Severity::Error,
     .summary = "A resource is used after the op that destroys it.",
     .why = "The use fails when it runs. If the resource is destroyed only on some paths, or the "
            "handle may name another, this is a warning. A variable that is assigned again in "
            "between is not reported.",
     .remedy = "Make the op that destroys it wait for the use.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
