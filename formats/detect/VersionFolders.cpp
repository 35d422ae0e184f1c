#include "formats/detect/VersionFolders.h"

#include "formats/ModelFile.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <map>

namespace tftidy {

std::vector<std::string> versionFoldersOf(llvm::StringRef path) {
  namespace fs = llvm::sys::fs;
  if (!fs::is_directory(path) || savedModelIn(path))
    return {};
  std::map<std::uint64_t, std::string> byNumber;
  std::error_code failure;
  for (fs::directory_iterator next(path, failure), end; !failure && next != end;
       next.increment(failure))
    if (std::uint64_t number = 0;
        !llvm::sys::path::filename(next->path()).getAsInteger(10, number) &&
        fs::is_directory(next->path()))
      byNumber[number] = next->path();
  auto folders = llvm::make_second_range(byNumber);
  return {folders.begin(), folders.end()};
}

} // namespace tftidy
