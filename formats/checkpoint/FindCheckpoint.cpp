#include "formats/checkpoint/FindCheckpoint.h"

#include "formats/checkpoint/V1Index.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace tftidy {
namespace {

namespace fs = llvm::sys::fs;
using llvm::StringRef;

/// The name that the folder's `checkpoint` file gives as the latest. Its path is often that of the
/// machine that trained the model, so only its last part counts.
std::string statedLatest(StringRef folder) {
  if (!fs::is_regular_file(folder + "/checkpoint"))
    return "";
  if (auto state = llvm::MemoryBuffer::getFile(folder + "/checkpoint"))
    for (StringRef line : llvm::split((*state)->getBuffer(), '\n'))
      if (line.split(':').first.ends_with("model_checkpoint_path")) {
        StringRef path = line.split(':').second.trim().trim("\"'");
        return path.substr(path.find_last_of("/\\") + 1).str();
      }
  return "";
}

/// The name of the checkpoint with the highest step.
std::string highestNumbered(StringRef folder) {
  std::string best;
  std::error_code failure;
  for (fs::directory_iterator next(folder, failure), end; !failure && next != end;
       next.increment(failure))
    if (StringRef name = llvm::sys::path::filename(next->path());
        name.consume_back(".index") && name.compare_numeric(best) > 0)
      best = name;
  return best;
}

llvm::Expected<std::string> latestIn(StringRef folder) {
  if (std::string own = (folder + "/variables/variables").str(); isCheckpointPrefix(own))
    return own;
  std::string name = statedLatest(folder);
  if (name.empty())
    name = highestNumbered(folder);
  if (name.empty())
    return llvm::createStringError("the folder '" + folder + "' holds no checkpoint");
  if (std::string prefix = (folder + "/" + name).str(); isCheckpointPrefix(prefix))
    return prefix;
  return llvm::createStringError("'" + folder + "/checkpoint' names '" + name +
                                 "', which is not in that folder; give a checkpoint's prefix");
}

} // namespace

bool isCheckpointPrefix(StringRef prefix) {
  return fs::exists(prefix + ".index") || !v1ShardsOf(prefix).empty();
}

llvm::Expected<std::string> findCheckpoint(StringRef path) {
  if (fs::is_directory(path) && !fs::exists(path + ".index"))
    return latestIn(path.size() > 1 ? path.rtrim('/') : path);
  StringRef stem = path.take_front(path.rfind(".data-"));
  if (!stem.consume_back(".index"))
    stem.consume_back(".meta");
  for (StringRef prefix : {stem, path})
    if (isCheckpointPrefix(prefix))
      return prefix.str();
  return llvm::createStringError("there is no checkpoint at '" + path + "'");
}

} // namespace tftidy
