#include "driver/io/OwnCheckpoint.h"

#include "backend/ops/host/ModelAsset.h"
#include "formats/checkpoint/FindCheckpoint.h"
#include "formats/checkpoint/V1Index.h"
#include "model/MetaGraph.h"

#include "llvm/Support/Path.h"

namespace tftidy {

std::string checkpointBeside(const Model &model) {
  if (model.file.kind() != ModelKind::MetaGraph)
    return "";
  std::string prefix = model.programs.front().metaGraph->checkpointPrefix();
  return !prefix.empty() && isCheckpointPrefix(prefix) ? prefix : "";
}

void requireBesideModel(llvm::StringRef prefix) {
  llvm::StringRef folder = llvm::sys::path::parent_path(prefix);
  backend::ModelFiles files{.checkpoint = prefix.str(),
                            .assets = formatMessage("{0}/assets", folder.empty() ? "." : folder),
                            .isCheckpointConfined = true};
  std::vector<std::string> shards = v1ShardsOf(prefix);
  for (const std::string &shard : shards)
    backend::requireInsideModel(files, shard, "if you trust it, name it with --checkpoint");
  if (shards.empty())
    backend::openCheckpoint(files);
}

} // namespace tftidy
