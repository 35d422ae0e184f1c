#include "exporters/rewrite/EditedModel.h"

#include "exporters/mlir/MlirExporter.h"
#include "exporters/rewrite/MlirTextEditor.h"
#include "exporters/rewrite/ProtobufRewriter.h"
#include "exporters/rewrite/ProtobufTextEditor.h"
#include "importers/mlir/MlirImporter.h"

namespace tftidy {
namespace {

llvm::Expected<Rope> wireOf(Model &model) {
  auto modules = llvm::map_to_vector(model.programs, [](ImportedModule &program) {
    return EditedModule{*program.module, program.ops.get()};
  });
  return rewriteProtobuf(model.file.wire(), model.file.kind(), modules);
}

llvm::Expected<std::string> print(mlir::ModuleOp module, MlirForm form) {
  std::string content;
  llvm::raw_string_ostream os(content);
  if (llvm::Error error = exportMlir(module, os, form))
    return error;
  return content;
}

/// Null if the text is not a valid module.
mlir::OwningOpRef<mlir::ModuleOp> parse(llvm::StringRef text, mlir::MLIRContext &context) {
  auto chunks = llvm::expectedToOptional(importMlir(text, context, /*splitInputFile=*/false));
  return chunks ? std::move(chunks->front().module) : nullptr;
}

llvm::Expected<std::vector<TextEdit>> editsOfMlir(Model &model, mlir::ModuleOp asRead) {
  mlir::ModuleOp module = *model.programs.front().module;
  llvm::StringRef text = model.file.text();
  std::vector<TextEdit> edits =
      editMlirText(text, asRead ? asRead : *parse(text, *model.context), module);
  mlir::OwningOpRef<mlir::ModuleOp> edited = parse(applyEdits(text, edits), *model.context);
  if (edited && mlir::OperationEquivalence::isEquivalentTo(
                    *edited, module, mlir::OperationEquivalence::IgnoreLocations))
    return edits;

  llvm::Expected<std::string> whole = print(module, MlirForm::Custom);
  if (!whole)
    return whole.takeError();
  return std::vector<TextEdit>{{0, text.size(), std::move(*whole)}};
}

llvm::Expected<std::string> editedText(Model &model, mlir::ModuleOp asRead) {
  llvm::Expected<std::vector<TextEdit>> edits =
      asRead ? editsOfMlir(model, asRead) : editsOf(model);
  if (!edits)
    return edits.takeError();
  return applyEdits(model.file.text(), *edits);
}

} // namespace

llvm::Expected<std::vector<TextEdit>> editsOf(Model &model) {
  if (model.file.kind() == ModelKind::Mlir)
    return editsOfMlir(model, {});
  llvm::Expected<Rope> wire = wireOf(model);
  if (!wire)
    return wire.takeError();
  return editProtobufText(model.file.text(), model.file.kind(), model.file.wire(), wire->join());
}

llvm::Expected<Rope> contentOf(Model &model, mlir::ModuleOp asRead) {
  if (!model.file.isText() && model.file.kind() != ModelKind::Mlir)
    return wireOf(model);
  llvm::Expected<std::string> whole =
      model.file.isText() ? editedText(model, asRead)
                          : print(*model.programs.front().module, MlirForm::Bytecode);
  if (!whole)
    return whole.takeError();
  Rope content;
  content.copy(*whole);
  return content;
}

} // namespace tftidy
