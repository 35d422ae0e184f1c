#include "driver/io/OwnCheckpoint.h"

#include "backend/ops/host/ModelAsset.h"
#include "backend/ops/host/V1Checkpoint.h"
#include "model/MetaGraph.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace tftidy {

std::string checkpointBeside(const Model &model) {
  if (model.file.kind() != ModelKind::MetaGraph)
    return "";
  std::string prefix = model.programs.front().metaGraph->checkpointPrefix();
  bool isThere = !prefix.empty() &&
                 (llvm::sys::fs::exists(prefix + ".index") || !backend::v1ShardsOf(prefix).empty());
  return isThere ? prefix : "";
}

void requireBesideModel(llvm::StringRef prefix) {
  llvm::StringRef folder = llvm::sys::path::parent_path(prefix);
  backend::ModelFiles files{.checkpoint = prefix.str(),
                            .assets = formatMessage("{0}/assets", folder.empty() ? "." : folder),
                            .isCheckpointConfined = true};
  std::vector<std::string> shards = backend::v1ShardsOf(prefix);
  for (const std::string &shard : shards)
    backend::requireInsideModel(files, shard, "if you trust it, name it with --checkpoint");
  if (shards.empty())
    backend::openCheckpoint(files);
}

} // namespace tftidy
