#include "analyzer/loading/FileUses.h"

#include "analyzer/state/Origins.h"
#include "analyzer/structure/Loader.h"
#include "model/MetaGraph.h"

namespace tftidy {
namespace {

Trait traitsOf(const Node &node) {
  if (node.is(ops::PrintV2) && node.stringAttribute("output_stream").starts_with("file://"))
    return Trait::WritesFiles;
  return node.op->semantics.traits & (Trait::ReadsFiles | Trait::WritesFiles | Trait::UsesNetwork);
}

const Value *pathInputOf(const Node &node) {
  if (node.is(ops::PrintV2, ops::SqlDataset, ops::ExperimentalSqlDataset))
    return nullptr;
  // The ref that names an old table is a string too.
  for (const Input &input : node.inputs)
    if (!input.wantsRef() && mlir::isa_and_present<tf_type::StringType>(input.wanted.dtype))
      return input.value;
  return nullptr;
}

} // namespace

FileUses::FileUses(Analyses &analyses) {
  for (const Node *node : analyses.graph.nodes)
    if (Trait traits = traitsOf(*node); traits != Trait::None)
      uses.push_back({node, traits});
  if (uses.empty())
    return;

  const Execution &execution = analyses.get<Execution>();
  llvm::erase_if(uses, [&](const FileUse &use) {
    return (use.node->has(Trait::Saves | Trait::Restores) ||
            use.node->is(ops::MergeV2Checkpoints)) &&
           !execution.afterRestore(*use.node);
  });
  llvm::StringMap<const model::Asset *> assetsByName;
  for (const model::Asset &asset : analyses.model().assets())
    assetsByName[asset.fileName] = &asset;
  llvm::DenseMap<const Node *, const model::Asset *> assetOf;
  for (const Reference *reference : Loader(analyses.graph).assets)
    assetOf[reference->node] = assetsByName.lookup(reference->owner);

  for (FileUse &use : uses) {
    const Value *input = pathInputOf(*use.node);
    auto origins = input ? originsOf(*input, execution) : llvm::SmallVector<const Value *, 1>();
    if (origins.size() != 1)
      continue;
    use.asset = assetOf.lookup(origins[0]->node);
    auto paths = use.asset ? std::nullopt : constantStrings(*origins[0]);
    if (paths && !paths->empty())
      use.path = paths->front();
    // A cache with no file name is in memory.
    if (paths && use.path.empty() && use.node->is(ops::CacheDataset, ops::CacheDatasetV2))
      use.traits = Trait::None;
  }
  llvm::erase_if(uses, [](const FileUse &use) { return use.traits == Trait::None; });
}

} // namespace tftidy
