#include "backend/ops/host/ModelAsset.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace tftidy::backend {

namespace fs = llvm::sys::fs;

void requireInsideModel(const ModelFiles &files, llvm::StringRef path, llvm::StringRef advice) {
  llvm::SmallString<128> folder;
  llvm::SmallString<128> real;
  if (fs::real_path(path, real))
    return; // It cannot be read either.
  if (fs::real_path(llvm::sys::path::parent_path(files.assets), folder) ||
      !(real + "/").str().starts_with((folder.str().rtrim('/') + "/").str()))
    failMachine("{0} leads out of the model's folder through a link, and is not read; {1}",
                quote(path), advice);
}

Checkpoint openCheckpoint(const ModelFiles &files) {
  auto confine = [&](llvm::StringRef path) {
    if (files.isCheckpointConfined)
      requireInsideModel(files, path, "if you trust it, name it with --checkpoint");
  };
  confine(files.checkpoint + ".index");
  llvm::Expected<Checkpoint> checkpoint = Checkpoint::open(files.checkpoint);
  if (!checkpoint)
    failMachine("{0}", llvm::toString(checkpoint.takeError()));
  llvm::for_each(checkpoint->files(), confine);
  return std::move(*checkpoint);
}

std::unique_ptr<llvm::MemoryBuffer> readAsset(const ModelFiles &files, llvm::StringRef path) {
  requireInsideModel(files, files.assets, "put a copy in its place");
  llvm::StringRef name = path;
  if (!name.consume_front(files.assetsAsTold() + "/"))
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
