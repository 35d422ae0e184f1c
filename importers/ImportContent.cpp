#include "importers/ImportContent.h"

namespace tftidy {

llvm::Expected<Model> importContent(llvm::StringRef name, llvm::StringRef content,
                                    const tensorflow::OpList *customOps) {
  llvm::Expected<ModelFile> file = ModelFile::fromContent(
      name, llvm::MemoryBuffer::getMemBuffer(content, name, /*RequiresNullTerminator=*/false));
  if (!file)
    return file.takeError();
  return importModel(std::move(*file), {.customOps = customOps});
}

} // namespace tftidy
