#include "driver/export/Assets.h"

#include "analyzer/DisplayNames.h"
#include "rules/asset/AssetFile.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace tftidy {
namespace {

namespace fs = llvm::sys::fs;

/// The file of that name in `folder`, or in `assets` there, if it is no link; or "".
std::string fileBeside(llvm::StringRef folder, llvm::StringRef name) {
  for (const std::string &place : {(folder + "/assets").str(), folder.str()})
    if (std::string path = place + "/" + name.str();
        !name.contains('\0') && fs::is_regular_file(path) && !fs::is_symlink_file(path) &&
        (place == folder || !fs::is_symlink_file(place)))
      return path;
  return "";
}

} // namespace

llvm::Expected<ExportedAssets> ExportedAssets::find(upgrade::Draft &draft,
                                                    const model::MetaGraph &model,
                                                    llvm::StringRef path, bool isSavedModel) {
  ExportedAssets assets;
  for (const model::Asset &asset : isSavedModel ? model.assets() : llvm::ArrayRef<model::Asset>()) {
    if (!draft.find(asset.tensor).op)
      continue;
    if (rules::fileOf(asset) != rules::AssetFile::Present || !fs::is_regular_file(asset.path))
      return llvm::createStringError("asset " + quote(asset.fileName) +
                                     " is not a file inside the model's folder");
    assets.files.push_back(asset);
  }
  llvm::StringRef folder = llvm::sys::path::parent_path(path);
  llvm::DenseSet<const upgrade::Op *> seen;
  for (const upgrade::Op *op : isSavedModel ? std::vector<upgrade::Op *>() : draft.ops()) {
    const tensorflow::AttrValue *value =
        op->schema->has(Trait::ReadsFiles) && op->schema->semantics.takes == StateKind::Table &&
                op->inputs.size() == 2 && op->inputs[1].op->is(ops::Const)
            ? op->inputs[1].op->find("value")
            : nullptr;
    if (!value || value->tensor().string_val_size() != 1 || !seen.insert(op->inputs[1].op).second)
      continue;
    llvm::StringRef name = llvm::sys::path::filename(value->tensor().string_val(0));
    if (std::string file = fileBeside(folder.empty() ? "." : folder, name); !file.empty())
      assets.files.push_back({name.str(), op->inputs[1].name(), file});
  }
  return assets;
}

void ExportedAssets::declareIn(tensorflow::MetaGraphDef &target) const {
  for (const model::Asset &asset : files) {
    tensorflow::AssetFileDef &entry = *target.add_asset_file_def();
    entry.set_filename(asset.fileName);
    entry.mutable_tensor_info()->set_name(asset.tensor);
  }
}

llvm::Error ExportedAssets::copyTo(llvm::StringRef savedModel) const {
  for (const model::Asset &asset : files) {
    std::string copy = (savedModel + "/assets/" + asset.fileName).str();
    std::error_code failure = fs::create_directories(llvm::sys::path::parent_path(copy));
    if (!failure)
      failure = fs::copy_file(asset.path, copy);
    if (failure)
      return llvm::createStringError("cannot copy " + quote(asset.path) + ": " + failure.message());
  }
  return llvm::Error::success();
}

} // namespace tftidy
