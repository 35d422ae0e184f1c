#include "analyzer/loading/FileUses.h"
#include "analyzer/order/Execution.h"
#include "rules/Rule.h"
#include "rules/asset/AssetFile.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  if (!context.graph.traits.isLoadedAsAWhole || context.model().assets().empty())
    return;
  llvm::DenseMap<const model::Asset *, const Node *> readers;
  const Execution &execution = context.get<Execution>();
  for (const FileUses::FileUse &use : context.get<FileUses>().all())
    if (use.asset && execution.afterRestore(*use.node).isSure)
      readers.try_emplace(use.asset, use.node);

  for (const model::Asset &asset : context.model().assets()) {
    AssetFile file = fileOf(asset);
    const Node *reader = readers.lookup(&asset);
    std::string name = quote(asset.fileName);
    if (file == AssetFile::Outside)
      context
          .report(ModelLocation(),
                  "asset {0} leads out of the model's folder, and was not checked; a copy of the "
                  "folder may lack it",
                  name)
          .about(asset.fileName)
          .lowerTo(Severity::Note);
    else if (file == AssetFile::Missing && reader)
      context
          .report(*reader, "{0} reads asset {1}, which is missing; copy the 'assets' folder too",
                  execution.afterRestore(*reader).step->kind == Step::Kind::Initialise
                      ? "loading the model"
                      : displayName(*execution.afterRestore(*reader).step),
                  name)
          .about(asset.fileName);
    else if (file == AssetFile::Missing)
      context.report(ModelLocation(), "asset {0} is missing; copy the 'assets' folder too", name)
          .about(asset.fileName)
          .lowerTo(Severity::Warning);
  }
}

constexpr Rule assetMissing{
    {.name = "asset-missing",
     .severity = Severity::Error,
     .summary = "A SavedModel lists a file that is not in its `assets` folder.",
     .why = "Each loader gives the file's path to the graph, and the op that opens it fails. This "
            "is a warning if neither the main op nor a signature is sure to read it. A file that "
            "is outside the model's folder, as through a link, is not read, and gets a note.",
     .remedy = "Copy the whole folder of the SavedModel."},
    check,
};

} // namespace tftidy::rules
