#include "analyzer/structure/Loader.h"

namespace tftidy {

Loader::Loader(const Graph &graph) {
  // In the order of precedence.
  llvm::SmallVector<const Reference *, 1> candidates[3];
  for (const Reference &reference : graph.references) {
    switch (reference.kind) {
    case ReferenceKind::SaverRestore:
      restoreOp = &reference;
      break;
    case ReferenceKind::SaverFilename:
      filename = &reference;
      break;
    case ReferenceKind::Asset:
      assets.push_back(&reference);
      break;
    case ReferenceKind::SignatureOutput:
      if (reference.owner == "__saved_model_init_op" && candidates[0].empty())
        candidates[0].push_back(&reference);
      break;
    case ReferenceKind::CollectionEntry:
      if (reference.owner == "saved_model_main_op")
        candidates[1].push_back(&reference);
      else if (reference.owner == "legacy_init_op")
        candidates[2].push_back(&reference);
      break;
    case ReferenceKind::CollectionField:
      if (reference.owner == "variables")
        savedByDefault.push_back(reference.node);
      break;
    default:
      break;
    }
  }
  if (restoreOp)
    savedByDefault.clear();
  for (const auto &entries : candidates)
    if (graph.traits.isLoadedAsAWhole && initOps.empty())
      initOps = entries;
}

} // namespace tftidy
