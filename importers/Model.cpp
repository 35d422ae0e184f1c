#include "importers/Model.h"

#include "dialects/Context.h"
#include "importers/mlir/MlirImporter.h"
#include "importers/protobuf/OpLibrary.h"
#include "importers/protobuf/ProtobufImporter.h"

namespace tftidy {

static llvm::Error readMlir(Model &model) {
  auto chunks = importMlir(model.file.content(), *model.context, model.options.splitInputFile);
  if (!chunks)
    return chunks.takeError();
  for (MlirChunk &chunk : *chunks) {
    for (const MlirProblem &problem : chunk.verifierErrors)
      model.remarks.push_back({Remark::Kind::InvalidMlir, problem.message, problem.position});
    for (const MlirProblem &problem : chunk.unknownDialects)
      model.remarks.push_back({Remark::Kind::UnknownDialect, problem.message, problem.position});
    if (chunk.module)
      model.programs.push_back(
          {std::move(chunk.module), std::make_unique<OpTable>(model.context.get())});
  }
  for (Program &program : model.programs)
    declareOps(model.options.customOps, *program.ops, model.context.get());
  return llvm::Error::success();
}

static llvm::Error readProtobuf(Model &model) {
  for (const UnknownField &field : model.file.unknownFields())
    model.remarks.push_back({Remark::Kind::UnknownField,
                             "the field '" + field.name + "' is not one of " + field.message +
                                 ", and was skipped; correct it if it is misspelt",
                             {field.position.line, field.position.column}});
  return importProtobuf(model.file, *model.context, model.options.customOps)
      .moveInto(model.programs);
}

llvm::Expected<Model> importModel(ModelFile file, const ImportOptions &options) {
  Model model{std::move(file), makeContext(), {}, {}, options};
  if (llvm::Error error =
          model.file.kind() == ModelKind::Mlir ? readMlir(model) : readProtobuf(model))
    return error;
  return model;
}

} // namespace tftidy
