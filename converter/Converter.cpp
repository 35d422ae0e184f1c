#include "converter/Converter.h"

#include "analyzer/view/BuildGraph.h"
#include "converter/ProtoContainers.h"
#include "converter/to_graphdef/ToGraphDef.h"
#include "converter/to_mlir/ToMlir.h"
#include "exporters/mlir/MlirExporter.h"
#include "formats/ReadError.h"
#include "formats/protobuf/TextPrinter.h"
#include "importers/mlir/MlirImporter.h"

namespace tftidy {

bool Converter::holdsTags() const {
  return target.kind == ModelKind::MetaGraph || target.kind == ModelKind::SavedModel;
}

void Converter::setTags(llvm::ArrayRef<std::string> tags) {
  if (!holdsTags() || tags.empty())
    return;
  auto &info = *saved.mutable_meta_graphs(0)->mutable_meta_info_def();
  info.clear_tags();
  for (const std::string &tag : tags)
    if (!tag.empty()) // `--tags ''` asks for none.
      info.add_tags(tag);
}

void Converter::tagBareGraph() {
  if (target.kind == ModelKind::SavedModel)
    setTags({"serve"});
  setTags(target.tags);
}

llvm::Error Converter::loadMlir() {
  ImportedModule &program = model.programs.front();
  saved.set_saved_model_schema_version(1);
  tensorflow::MetaGraphDef &graph = *saved.add_meta_graphs();
  tensorflow::SignatureDef signature;
  if (llvm::Error error =
          toGraphDef(*program.module, *program.ops, *graph.mutable_graph_def(), signature, losses))
    return error;
  if (holdsTags() && !signature.outputs().empty()) {
    signature.set_method_name("tensorflow/serving/predict");
    auto &entry = *graph.add_signature_def();
    entry.set_key("serving_default");
    *entry.mutable_value() = std::move(signature);
  }
  tagBareGraph();
  return llvm::Error::success();
}

llvm::Error Converter::loadProtobuf() {
  if (llvm::Error error = parseAsSavedModel(file.wire(), file.kind()).moveInto(saved))
    return error;
  if (file.kind() == ModelKind::GraphDef)
    tagBareGraph();
  else if (file.kind() == ModelKind::MetaGraph)
    setTags(target.tags);
  else if (!target.tags.empty())
    return selectMetaGraph(saved, target.tags).moveInto(chosen);
  return llvm::Error::success();
}

llvm::Error Converter::load() {
  for (const Remark &remark : model.remarks)
    if (remark.kind == Remark::Kind::InvalidMlir)
      return readError(remark.message, remark.position.line, remark.position.column);
  for (const UnknownField &field : file.unknownFields())
    losses.add("the field " + quote(field.name) + " is not one of " + field.message +
               ", and is dropped");
  if (file.kind() == ModelKind::Mlir && target.kind == ModelKind::Mlir)
    return llvm::Error::success();
  if (llvm::Error error = file.kind() == ModelKind::Mlir ? loadMlir() : loadProtobuf())
    return error;
  return checkFits(saved, target.kind, losses);
}

void Converter::warnIfIncomplete() const { checkStandsAlone(saved, losses); }

/// Falls back on the generic form where the custom ones misprint, as for a function with no name.
llvm::Error Converter::reprintMlir() {
  std::string cause;
  for (MlirForm form : {MlirForm::Custom, MlirForm::Generic}) {
    encoded.clear();
    llvm::raw_string_ostream printed(encoded);
    if (llvm::Error error = exportMlir(*model.programs.front().module, printed, form))
      return error;
    cause =
        llvm::toString(importMlir(encoded, *model.context, /*splitInputFile=*/false).takeError());
    if (cause.empty())
      return llvm::Error::success();
  }
  return readError("MLIR prints this model in a way that it cannot read again: " + cause);
}

llvm::Error Converter::encode() {
  if (target.kind != ModelKind::Mlir) {
    llvm::Error error = isSameMessage() ? llvm::Error::success()
                                        : serializeAs(saved, target.kind).moveInto(encoded);
    saved.Clear();
    return error;
  }
  if (file.kind() == ModelKind::Mlir)
    return target.isMlirBytecode ? llvm::Error::success() : reprintMlir();
  ImportedModule &program = model.programs[chosen];
  return toMlir(*buildGraph(*program.module, *program.ops), saved.meta_graphs(0).graph_def(),
                losses)
      .moveInto(converted);
}

llvm::Error Converter::write(llvm::raw_ostream &os) const {
  if (target.kind == ModelKind::Mlir) {
    if (target.isMlirBytecode)
      return exportMlir(converted ? *converted : *model.programs.front().module, os,
                        MlirForm::Bytecode);
    if (converted)
      return exportMlir(*converted, os, MlirForm::Custom);
    os << encoded;
    return llvm::Error::success();
  }

  llvm::StringRef wire = isSameMessage() ? file.wire() : encoded;
  if (!target.isTextProto) {
    os << wire;
    return llvm::Error::success();
  }
  llvm::Expected<std::vector<std::string>> dropped = printTextProto(wire, target.kind, os);
  if (!dropped)
    return dropped.takeError();
  for (const std::string &field : *dropped)
    losses.add(field + " is unknown, so text has no name for it, and it is dropped");
  return llvm::Error::success();
}

} // namespace tftidy
