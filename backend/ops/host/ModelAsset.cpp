#include "backend/ops/host/ModelAsset.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace tftidy::backend {

std::unique_ptr<llvm::MemoryBuffer> readAsset(const ModelFiles &files, llvm::StringRef path) {
  namespace fs = llvm::sys::fs;
  llvm::StringRef name = path;
  if (!name.consume_front(files.assets + "/"))
    name = llvm::sys::path::filename(path);

  llvm::SmallString<128> folder;
  llvm::SmallString<128> file;
  if (files.assets.empty() || name.contains('\0') || fs::real_path(files.assets, folder) ||
      fs::real_path(folder + "/" + name, file) || !file.starts_with((folder + "/").str()) ||
      !fs::is_regular_file(file))
    failMachine("the file {0} is not among the model's assets, and no other is read", quote(path));

  auto content =
      llvm::MemoryBuffer::getFile(file, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!content)
    failMachine("cannot read the asset {0}: {1}", quote(name), content.getError().message());
  return std::move(*content);
}

} // namespace tftidy::backend
