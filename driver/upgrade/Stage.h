#pragma once

#include "formats/proto/saved_model.pb.h"
#include "importers/Model.h"
#include "upgrade/Draft.h"

namespace tftidy {

/// One meta graph of a protobuf model, as a message, as a view and as a draft.
class Stage {
public:
  static llvm::Expected<std::unique_ptr<Stage>> open(const Model &model, std::size_t program,
                                                     const Assumptions &assumptions);

  std::unique_ptr<Graph> graph;
  std::unique_ptr<Analyses> analyses;
  /// All of the file, but for the graph of this meta graph, which the draft has.
  tensorflow::SavedModel whole;
  tensorflow::MetaGraphDef *metaGraph = nullptr;
  std::optional<upgrade::Draft> draft;
};

/// A model from its bytes, under the name that reports give it.
llvm::Expected<Model> importBytes(llvm::StringRef name, llvm::StringRef bytes,
                                  const ImportOptions &options);

} // namespace tftidy
