#include "driver/io/MissingWeights.h"

#include "analyzer/DisplayNames.h"
#include "analyzer/view/BuildGraph.h"
#include "driver/io/Output.h"
#include "formats/SavedModelFolder.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace tftidy {
namespace {

namespace fs = llvm::sys::fs;

/// True if its index and some data can be reached. A link that leads nowhere is neither.
bool hasCheckpoint(const std::string &prefix) {
  if (!fs::exists(prefix + ".index"))
    return false;
  std::string shard = llvm::sys::path::filename(prefix).str() + ".data-";
  llvm::StringRef folder = llvm::sys::path::parent_path(prefix);
  std::error_code failure;
  for (fs::directory_iterator next(folder.empty() ? "." : folder, failure), end;
       !failure && next != end; next.increment(failure))
    if (llvm::sys::path::filename(next->path()).starts_with(shard) && fs::exists(next->path()))
      return true;
  return false;
}

bool hasVariables(const Model &model) {
  return llvm::any_of(model.programs, [](const ImportedModule &program) {
    std::unique_ptr<Graph> graph = buildGraph(*program.module, *program.ops);
    return llvm::any_of(graph->nodes, [](const Node *node) {
      StateKind made = node->op->semantics.makes;
      return made == StateKind::RefVariable || made == StateKind::ResourceVariable;
    });
  });
}

std::string prefixOf(llvm::StringRef metaGraph) {
  metaGraph.consume_back_insensitive(".gz");
  metaGraph.consume_back(".meta");
  return metaGraph.str();
}

} // namespace

std::optional<std::string> warningOfMissingWeights(const Model &model, llvm::StringRef output) {
  const std::string &input = model.file.path();
  if (model.file.kind() == ModelKind::MetaGraph && hasCheckpoint(prefixOf(input)) &&
      !hasCheckpoint(prefixOf(output)))
    return "the checkpoint is not copied; restore the result from " + quote(prefixOf(input));
  if (model.file.kind() != ModelKind::SavedModel)
    return std::nullopt;

  std::optional<std::string> source = savedModelFolderOf(input);
  bool isStream = output == standardOutput;
  std::string folder = source || isStream ? source.value_or("") : output.str();
  bool isThere = !folder.empty() && hasCheckpoint(folder + "/variables/variables");
  if (isThere && isStream)
    return "only the protobuf is written; its checkpoint stays in " + quote(folder + "/variables");
  if (isThere && !source)
    return "the input has no checkpoint, so the result keeps the one that was in " + quote(folder);
  if (isThere || !hasVariables(model))
    return std::nullopt;
  return "the result has variables but no checkpoint, as the input has none; before loading it, "
         "put one at variables/variables inside it";
}

} // namespace tftidy
