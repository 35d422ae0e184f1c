#pragma once

#include "formats/proto/saved_model.pb.h"
#include "model/MetaGraph.h"
#include "upgrade/Draft.h"

namespace tftidy {

/// The files that the nodes of a draft read, and that an export has to take along. All are inside
/// the model's folder.
struct ExportedAssets {
  /// Those that `model` declares. Outside a SavedModel, also a file whose path is a constant, if
  /// one of its name is beside the model at `path`, or in `assets` there.
  static llvm::Expected<ExportedAssets> find(upgrade::Draft &draft, const model::MetaGraph &model,
                                             llvm::StringRef path, bool isSavedModel);

  void declareIn(tensorflow::MetaGraphDef &target) const;
  llvm::Error copyTo(llvm::StringRef savedModel) const;

  std::vector<model::Asset> files;
};

} // namespace tftidy
