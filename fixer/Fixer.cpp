#include "fixer/Fixer.h"

#include "analyzer/DisplayNames.h"
#include "analyzer/loading/RuntimeNeeds.h"
#include "fixer/Edits.h"
#include "fixer/migration/Verdicts.h"

namespace tftidy {

llvm::SmallVector<const Node *> nodesOf(const FixRequest &repair, const Graph &graph) {
  return llvm::map_to_vector(repair.nodes, [&](std::uint32_t id) { return graph.nodes[id]; });
}

static FixVerdict verdictOnEdit(const FixRequest &repair, const Graph &graph) {
  for (const Node *node : nodesOf(repair, graph))
    if (node->kind != NodeKind::Missing && (!canEdit(*node) || !node->isOp()))
      return {FixVerdict::Level::Refused,
              formatMessage("{0} cannot be rewritten in this form", *node)};
  if (!repair.edit)
    return {FixVerdict::Level::Refused, "the rule gives no edit"};
  return repair.refusal.empty() ? FixVerdict()
                                : FixVerdict{FixVerdict::Level::Refused, repair.refusal};
}

FixPlan Fixer::plan(const FixRequest &repair) {
  FixPlan plan;
  if (repair.kind == FixRequest::Kind::MigrateState) {
    const Node &node = *analyses.graph.nodes[repair.nodes.front()];
    const StateGroup *group = analyses.get<StateGroups>().of(node);
    plan.verdict =
        group ? analyses.get<MigrationVerdicts>().of(*group)
              : FixVerdict{FixVerdict::Level::Refused, "it does not give a ref of a known dtype"};
    plan.description = "make it a resource";
  } else {
    plan = {verdictOnEdit(repair, analyses.graph), repair.description};
  }
  if (plan.verdict.level == FixVerdict::Level::Safe && !repair.risk.empty())
    plan.verdict = {FixVerdict::Level::Unsafe, repair.risk.str()};
  return plan;
}

std::unique_ptr<Patch> Fixer::draft(const FixRequest &repair) {
  auto patch = std::make_unique<Patch>(analyses, context);
  if (repair.kind != FixRequest::Kind::MigrateState) {
    repair.edit({nodesOf(repair, analyses.graph), *patch, ops});
    return patch;
  }
  const StateGroups &groups = analyses.get<StateGroups>();
  const StateGroup &group = *groups.of(*analyses.graph.nodes[repair.nodes.front()]);
  std::vector<bool> isChosen(groups.all().size());
  isChosen[group.id] = true;
  MigrationRewriter(analyses, ops, *patch, std::move(isChosen)).runOn(group);
  return patch;
}

void Fixer::repair(llvm::ArrayRef<const FixRequest *> repairs) {
  Patch patch(analyses, context);
  for (const FixRequest *repair : repairs)
    repair->edit({nodesOf(*repair, analyses.graph), patch, ops});
  apply(patch);
}

std::vector<Renaming> Fixer::migrate(llvm::ArrayRef<const FixRequest *> repairs) {
  const StateGroups &groups = analyses.get<StateGroups>();
  std::vector<bool> isChosen(groups.all().size());
  for (const FixRequest *repair : repairs)
    isChosen[groups.of(*analyses.graph.nodes[repair->nodes.front()])->id] = true;
  Patch patch(analyses, context);
  MigrationRewriter rewriter(analyses, ops, patch, std::move(isChosen));
  std::vector<Renaming> renamings = rewriter.run();
  llvm::append_range(notes, rewriter.caveats());
  apply(patch);
  return renamings;
}

static bool isToBeStripped(const Node &node, mlir::NamedAttribute given,
                           llvm::ArrayRef<history::Fact> facts, std::size_t target) {
  using Kind = history::Fact::Kind;
  for (const history::Fact &fact : facts) {
    if (fact.attribute != given.getName())
      continue;
    if (fact.kind == Kind::RequiresAttribute && fact.releases[target])
      return false;
    if (fact.kind == Kind::HasAttribute && !fact.releases[target])
      return isDispensable(node, given);
  }
  const AttrDef *known = node.op->findAttribute(given.getName());
  return known && known->defaultValue == given.getValue();
}

std::size_t stripNewerAttributes(Analyses &analyses, mlir::MLIRContext *context,
                                 bool dropsShapeChecks) {
  if (!analyses.graph.traits.attributesAreComplete)
    return 0;
  std::size_t target = history::indexOf(analyses.assumptions.targetRelease);
  llvm::DenseMap<const OpDef *, llvm::SmallVector<history::Fact, 0>> factsByOp;
  Patch patch(analyses, context);
  for (const Node *node : analyses.graph.nodes) {
    if (node->op->origin != OpDef::Origin::Registry)
      continue;
    auto [facts, isNew] = factsByOp.try_emplace(node->op);
    if (isNew)
      facts->second = history::factsOf(node->op->name);
    for (mlir::NamedAttribute given : node->attributes)
      if (isToBeStripped(*node, given, facts->second, target) ||
          (dropsShapeChecks && node->is(ops::AssignVariableOp) &&
           given.getName() == "validate_shape"))
        patch.edit(*node).attributes.erase(given.getName());
  }
  apply(patch);
  return patch.drafts.size();
}

} // namespace tftidy
