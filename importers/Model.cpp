#include "importers/Model.h"

#include "dialects/Context.h"
#include "importers/mlir/MlirImporter.h"
#include "importers/protobuf/CustomOps.h"
#include "importers/protobuf/ProtobufImporter.h"
#include "model/MetaGraph.h"

namespace tftidy {

/// The part of `text` before any line number or other detail that varies between exports.
static std::string keyOf(llvm::StringRef text) {
  return text
      .take_until([](char c) { return llvm::isDigit(c) || llvm::StringRef(",;\n").contains(c); })
      .trim()
      .str();
}

// These two are not messages. They are the keys that 0.1.0 stored, and may not be reworded.
static std::string unknownDialectKey(const std::string &dialect) {
  return keyOf("the dialect '" + dialect + "' is not known");
}

static std::string unknownFieldKey(const UnknownField &field) {
  return keyOf("the field '" + field.name + "' is not one of " + field.message);
}

static llvm::Error readMlir(Model &model) {
  auto chunks = importMlir(model.file.content(), *model.context, model.options.splitInputFile);
  if (!chunks)
    return chunks.takeError();
  for (MlirChunk &chunk : *chunks) {
    for (const MlirProblem &problem : chunk.verifierErrors)
      // A verifier's error has no identity but its text, which therefore must keep its first words.
      model.remarks.push_back(
          {Remark::Kind::InvalidMlir, problem.message, problem.position, keyOf(problem.message)});
    for (const MlirProblem &problem : chunk.unknownDialects)
      model.remarks.push_back({Remark::Kind::UnknownDialect, problem.message, problem.position,
                               unknownDialectKey(problem.dialect)});
    if (chunk.module)
      model.programs.push_back(
          {std::move(chunk.module), std::make_unique<OpTable>(model.context.get())});
  }
  for (ImportedModule &program : model.programs)
    declareOps(model.options.customOps, *program.ops, model.context.get());
  return llvm::Error::success();
}

static llvm::Error readProtobuf(Model &model) {
  if (std::optional<RepeatedField> field = model.file.repeatedField())
    model.remarks.push_back({Remark::Kind::RepeatedField,
                             "the field '" + field->name + "' is given twice; remove one",
                             {field->position.line, field->position.column},
                             field->name});
  for (const UnknownField &field : model.file.unknownFields())
    model.remarks.push_back({Remark::Kind::UnknownField,
                             "the field '" + field.name + "' is not one of " + field.message +
                                 ", and was skipped; correct it if it is misspelt",
                             {field.position.line, field.position.column},
                             unknownFieldKey(field)});
  return importProtobuf(model.file, *model.context, model.options.customOps)
      .moveInto(model.programs);
}

llvm::Expected<Model> importModel(ModelFile file, const ImportOptions &options) {
  Model model{std::move(file), makeContext(), {}, {}, options};
  if (llvm::Error error =
          model.file.kind() == ModelKind::Mlir ? readMlir(model) : readProtobuf(model))
    return error;
  locateModelFiles(model, model.file.path());
  return model;
}

void locateModelFiles(Model &model, llvm::StringRef path) {
  for (auto [index, program] : llvm::enumerate(model.programs))
    program.metaGraph = std::make_shared<model::MetaGraph>(model.file, index, path);
}

} // namespace tftidy
