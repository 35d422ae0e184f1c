#include "analyzer/loading/Restores.h"

#include "analyzer/state/Origins.h"
#include "analyzer/state/Resource.h"
#include "analyzer/structure/Loader.h"
#include "analyzer/structure/Names.h"
#include "model/MetaGraph.h"

namespace tftidy {
namespace {

/// The assignment that takes `value`, after any copies; or null.
const Node *assignmentOf(const Value *value) {
  constexpr int mostCopies = 8;
  for (int copies = 0; copies < mostCopies && value->uses.size() == 1; ++copies) {
    const Use &use = value->uses.front();
    if (use.index == 1 && use.node->is(ops::Assign, ops::AssignVariableOp))
      return use.node;
    if (use.node->role() != Role::Identity || use.index >= use.node->outputs.size())
      break;
    value = &use.node->outputs[use.index];
  }
  return nullptr;
}

const Node *variableOf(const Node &assignment, const Execution &execution) {
  const Value &handle = *assignment.inputs.front().value;
  if (handle.node->op->semantics.makes != StateKind::None)
    return handle.node;
  llvm::SmallVector<const Value *, 1> origins = originsOf(handle, execution);
  return origins.size() == 1 && origins[0]->node->op->semantics.makes != StateKind::None
             ? origins[0]->node
             : nullptr;
}

} // namespace

Restores::Restores(Analyses &analyses) {
  const Graph &graph = analyses.graph;
  if (!graph.traits.namesAreKeys)
    return;
  if (const Reference *restoreOp = Loader(graph).restoreOp) {
    const Execution &execution = analyses.get<Execution>();
    for (const Node *node : graph.nodes)
      if (execution.in(Execution::Phase::Restore, *node) && node->has(Trait::Restores))
        addReader(*node, analyses);
    // Python reads the checkpoint's object graph, even if the restore op does not.
    llvm::StringRef key = model::ObjectGraph::checkpointKey;
    if (graph.traits.isLoadedAsAWhole && !analyses.model().objectGraph().objects().empty() &&
        llvm::none_of(restores, [&](const Restore &restore) { return restore.key == key; }))
      restores.push_back({restoreOp->node, key.str(), "",
                          tf_type::StringType::get(restoreOp->source->getContext()), nullptr});
    return;
  }
  addDefaultSaver(analyses);
  // A GraphDef has no `SaverDef`, and its first saver goes by the scope that Python gives it.
  if (restores.empty())
    for (const Node *node : graph.bodies.front().nodes)
      if (node->has(Trait::Restores) && node->name.starts_with("save/"))
        addReader(*node, analyses);
}

void Restores::addReader(const Node &reader, Analyses &analyses) {
  auto stringsAt = [&](std::size_t input) {
    return input < reader.inputs.size() ? constantStrings(*reader.inputs[input].value)
                                        : std::vector<llvm::StringRef>(reader.outputs.size());
  };
  auto keys = stringsAt(1);
  auto slices = stringsAt(2);
  if (!keys || !slices || keys->size() != reader.outputs.size() || slices->size() != keys->size()) {
    opaque = &reader;
    return;
  }
  for (auto [output, key, slice] : llvm::zip_equal(reader.outputs, *keys, *slices)) {
    const Node *assignment = assignmentOf(&output);
    restores.push_back({&reader, key.str(), slice.str(), output.dtype,
                        assignment ? variableOf(*assignment, analyses.get<Execution>()) : nullptr,
                        assignment && assignment->boolAttribute("validate_shape").value_or(false),
                        &output});
  }
}

void Restores::addDefaultSaver(Analyses &analyses) {
  for (const model::SavedVariable &saved : analyses.model().savedVariables())
    if (const Node *node = analyses.get<Names>().find(analyses.graph.bodies.front(), saved.node);
        node && node->op->semantics.makes != StateKind::None)
      restores.push_back({node, saved.key, saved.slice, HandleData::declaredBy(*node).dtype, node,
                          !saved.isResource});
}

} // namespace tftidy
