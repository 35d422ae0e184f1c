#include "driver/upgrade/Stage.h"

#include "analyzer/structure/Topology.h"
#include "analyzer/view/BuildGraph.h"
#include "converter/ProtoContainers.h"

namespace tftidy {

llvm::Expected<std::unique_ptr<Stage>> Stage::open(const Model &model, std::size_t program,
                                                   const Assumptions &assumptions) {
  auto stage = std::make_unique<Stage>();
  if (llvm::Error error =
          parseAsSavedModel(model.file.wire(), model.file.kind()).moveInto(stage->whole))
    return error;
  const ImportedModule &imported = model.programs[program];
  stage->graph = buildGraph(*imported.module, *imported.ops);
  stage->analyses =
      std::make_unique<Analyses>(*stage->graph, assumptions, imported.metaGraph.get());
  if (!stage->analyses->get<Topology>().cycles().empty())
    return llvm::createStringError("the graph has a cycle; `tf-tidy check` shows it");
  stage->metaGraph = stage->whole.mutable_meta_graphs(static_cast<int>(program));
  if (llvm::Error error = upgrade::Draft::make(std::move(*stage->metaGraph->mutable_graph_def()),
                                               *stage->analyses, *imported.ops)
                              .moveInto(stage->draft))
    return error;
  return stage;
}

llvm::Expected<Model> importBytes(llvm::StringRef name, llvm::StringRef bytes,
                                  const ImportOptions &options) {
  llvm::Expected<ModelFile> file =
      ModelFile::fromContent(name, llvm::MemoryBuffer::getMemBufferCopy(bytes, name));
  return file ? importModel(std::move(*file), options) : file.takeError();
}

} // namespace tftidy
