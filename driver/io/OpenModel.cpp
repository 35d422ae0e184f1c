#include "driver/io/OpenModel.h"

#include "driver/io/Failure.h"

namespace tftidy {

llvm::Expected<Model> openModel(llvm::StringRef path, const ImportOptions &options) {
  llvm::Expected<ModelFile> file = ModelFile::open(path);
  llvm::Expected<Model> model = file ? importModel(std::move(*file), options) : file.takeError();
  if (!model)
    return toError(failureOf(ModelFile::nameOf(path), model.takeError()));
  for (const Remark &remark : model->remarks)
    if (remark.kind == Remark::Kind::InvalidMlir)
      return toError({model->file.path(), remark.position, remark.message});
  return model;
}

} // namespace tftidy
