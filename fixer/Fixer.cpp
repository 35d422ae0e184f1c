#include "fixer/Fixer.h"

#include "analyzer/DisplayNames.h"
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

std::size_t stripNewerAttributes(Analyses &analyses, mlir::MLIRContext *context,
                                 bool dropsShapeChecks) {
  if (!analyses.graph.traits.attributesAreComplete)
    return 0;
  Patch patch(analyses, context);
  for (const Node *node : analyses.graph.nodes) {
    if (node->op->origin != OpDef::Origin::Registry)
      continue;
    for (const AttrDef &known : node->op->attributes) {
      mlir::Attribute given = node->attributes.get(known.name);
      bool isShapeCheck =
          dropsShapeChecks && node->is(ops::AssignVariableOp) && known.name == "validate_shape";
      // Of the attributes that have a default now, TensorFlow 1.14 requires only these.
      bool wasRequired = known.name == "Tsplits" &&
                         node->is(ops::RaggedTensorToVariant, ops::RaggedTensorFromVariant);
      if (given && (isShapeCheck || (given == known.defaultValue && !wasRequired)))
        patch.edit(*node).attributes.erase(known.name);
    }
  }
  apply(patch);
  return patch.drafts.size();
}

} // namespace tftidy
