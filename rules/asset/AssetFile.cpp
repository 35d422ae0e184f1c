#include "rules/asset/AssetFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace tftidy::rules {

AssetFile fileOf(const model::Asset &asset) {
  namespace fs = llvm::sys::fs;
  if (asset.path.empty())
    return AssetFile::Unknown;
  llvm::StringRef name = asset.fileName;
  if (name.starts_with("/") || name.contains('\0') ||
      llvm::is_contained(llvm::split(name, '/'), ".."))
    return AssetFile::Outside;
  llvm::SmallString<128> folder;
  llvm::SmallString<128> file;
  llvm::StringRef assets = llvm::StringRef(asset.path).drop_back(name.size() + 1);
  if (fs::real_path(asset.path, file) ||
      fs::real_path(llvm::sys::path::parent_path(assets), folder))
    return AssetFile::Missing;
  return file.starts_with((folder.str().rtrim('/') + "/").str()) ? AssetFile::Present
                                                                 : AssetFile::Outside;
}

} // namespace tftidy::rules
