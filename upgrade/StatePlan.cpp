#include "analyzer/loading/Restores.h"
#include "analyzer/loading/StoredWeights.h"
#include "analyzer/order/Initialization.h"
#include "analyzer/state/Origins.h"
#include "analyzer/structure/Loader.h"
#include "model/MetaGraph.h"
#include "upgrade/State.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace tftidy::upgrade {
namespace {

using Phase = Execution::Phase;

/// The table that a restored tensor goes into, or null.
const Node *tableFilledBy(const Restores::Restore &restore, const Execution &execution) {
  const Value *value = restore.tensor;
  while (value && value->uses.size() == 1 && value->uses[0].node->is(ops::Identity))
    value = value->uses[0].node->outputs.data();
  if (!value || value->uses.size() != 1 ||
      !value->uses[0].node->is(ops::LookupTableImport, ops::LookupTableImportV2))
    return nullptr;
  auto origins = originsOf(*value->uses[0].node->inputs.front().value, execution);
  return origins.size() == 1 ? origins.front()->node : nullptr;
}

void findStored(StatePlan &plan, Analyses &analyses) {
  const Execution &execution = analyses.get<Execution>();
  for (const Restores::Restore &restore : analyses.get<Restores>().all())
    if (const Node *node = restore.variable ? restore.variable : tableFilledBy(restore, execution))
      plan.stored[node->name.str()].push_back({restore.key, restore.slice});

  const std::optional<model::Weights> &weights = analyses.get<StoredWeights>().weights;
  bool hasSaver = !analyses.get<Restores>().all().empty();
  for (const Resource &resource : analyses.get<Resources>().all()) {
    // Nodes that share a name are one variable.
    std::vector<StatePlan::Stored> own;
    for (const Node *node : resource.declarations)
      if (auto found = plan.stored.find(node->name.str());
          node->isOp() && found != plan.stored.end())
        own = found->second;
    std::string name = resource.declaration().name.str();
    if (!hasSaver && resource.isVariable() && weights && weights->find(name))
      own = {{name, ""}};
    bool isRestored =
        llvm::any_of(analyses.get<Accesses>().to(resource, analyses.graph.bodies.front()),
                     [&](const Access &access) {
                       return isWrite(access.effect) && execution.in(Phase::Restore, *access.node);
                     });
    for (const Node *node : resource.declarations) {
      if (node->body->kind == BodyKind::Graph && !own.empty())
        plan.stored[node->name.str()] = own;
      else if (isRestored)
        plan.restoredOtherwise.insert(node->name);
    }
  }
}

/// The ops that the main op groups, which can each be kept or not.
llvm::SmallSetVector<const Node *, 8> partsOfMainOp(const Graph &graph) {
  llvm::SmallSetVector<const Node *, 8> parts;
  for (const Reference *initOp : Loader(graph).initOps)
    parts.insert(initOp->node);
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
  for (std::size_t next = 0; next < parts.size(); ++next)
    if (parts[next]->is(ops::NoOp))
      parts.insert_range(parts[next]->controls);
  parts.remove_if([](const Node *node) { return node->is(ops::NoOp); });
  return parts;
}

void findInitializers(StatePlan &plan, Analyses &analyses) {
  llvm::MapVector<const Node *, std::vector<std::string>> found;
  for (const Node *part : partsOfMainOp(analyses.graph))
    found[part];
  const Accesses &accesses = analyses.get<Accesses>();
  const Execution &execution = analyses.get<Execution>();
  for (Accesses::Group group : accesses.in(analyses.graph.bodies.front())) {
    const Resource &resource = *group.front().resource;
    auto isInMainOp = [&](const Access &access) {
      return static_cast<bool>(execution.in(Phase::Initialise, *access.node));
    };
    // What the model leaves to its user, as a meta graph does, the export's main op has to do.
    bool isLeftToUser = !plan.stored.contains(resource.declaration().name.str()) &&
                        llvm::none_of(group, isInMainOp);
    for (const Access &access : group) {
      bool setsUp = resource.isVariable()
                        ? isInitializer(access, accesses)
                        : resource.isImmutableTable() && access.effect == Effect::Assign;
      if ((found.contains(access.node) && isWrite(access.effect)) || (isLeftToUser && setsUp))
        for (const Node *declaration : resource.declarations)
          found[access.node].push_back(declaration->name.str());
    }
  }
  for (auto &[node, declarations] : found)
    plan.initializers.push_back({node->name.str(), std::move(declarations)});
}

void findTrainable(StatePlan &plan, Analyses &analyses, const tensorflow::MetaGraphDef &source) {
  std::vector<model::VariableEntry> entries = analyses.model().variableEntries();
  for (const model::VariableEntry &entry : entries)
    if (entry.collection == "trainable_variables")
      plan.trainable.insert(entry.node);
  for (const tensorflow::SavedObject &object : source.object_graph_def().nodes())
    if (object.variable().trainable())
      plan.trainable.insert(object.variable().name());
  if (!entries.empty() || source.has_object_graph_def())
    return;
  // A GraphDef does not say, but batch norm's statistics go by this name.
  for (const Resource &resource : analyses.get<Resources>().all())
    if (const Node &node = resource.declaration();
        resource.isVariable() && !node.name.contains("moving_") &&
        mlir::isa_and_present<mlir::FloatType>(HandleData::declaredBy(node).dtype))
      plan.trainable.insert(node.name);
}

} // namespace

StatePlan::StatePlan(Analyses &analyses, const tensorflow::MetaGraphDef &source) {
  findStored(*this, analyses);
  findInitializers(*this, analyses);
  findTrainable(*this, analyses, source);
}

} // namespace tftidy::upgrade
