#include "driver/Convert.h"

#include "analyzer/view/BuildGraph.h"
#include "converter/Envelope.h"
#include "converter/to_graphdef/ToGraphDef.h"
#include "converter/to_mlir/ToMlir.h"
#include "driver/MissingWeights.h"
#include "driver/Output.h"
#include "exporters/mlir/MlirExporter.h"
#include "formats/OutputFile.h"
#include "formats/ReadError.h"
#include "formats/SavedModelFolder.h"
#include "formats/TextPrinter.h"
#include "importers/Model.h"
#include "importers/mlir/MlirImporter.h"

#include "llvm/Support/FileSystem.h"

namespace tftidy {
namespace {

using Writer = llvm::function_ref<llvm::Error(llvm::raw_ostream &)>;

constexpr std::pair<llvm::StringLiteral, ModelKind> kindsByName[] = {
    {"graphdef", ModelKind::GraphDef},
    {"metagraph", ModelKind::MetaGraph},
    {"savedmodel", ModelKind::SavedModel},
    {"mlir", ModelKind::Mlir}};

constexpr std::pair<llvm::StringLiteral, ModelKind> kindsByExtension[] = {
    {".pb", ModelKind::GraphDef},
    {".pbtxt", ModelKind::GraphDef},
    {".meta", ModelKind::MetaGraph},
    {".mlir", ModelKind::Mlir},
    {".mlirbc", ModelKind::Mlir}};

bool outputEndsWith(const ConvertOptions &options, llvm::StringRef extension) {
  return llvm::StringRef(options.output).ends_with_insensitive(extension);
}

llvm::Expected<ModelKind> targetOf(const ConvertOptions &options) {
  for (auto [name, kind] : kindsByName)
    if (options.target == name)
      return kind;
  for (auto [extension, kind] : kindsByExtension)
    if (outputEndsWith(options, extension))
      return kind;
  return llvm::createStringError("the name '" + options.output +
                                 "' does not tell the format to write; give --to");
}

class Converter {
public:
  Converter(Model &model, ModelKind target, const ConvertOptions &options, Losses &losses)
      : model(model), file(model.file), target(target), options(options), losses(losses),
        isText(options.isText || outputEndsWith(options, ".pbtxt")) {
    if (file.kind() == ModelKind::SavedModel)
      sourceFolder = savedModelFolderOf(file.path());
  }

  llvm::Error run() {
    if (llvm::Error error = checkInput())
      return error;
    if (file.kind() == ModelKind::Mlir && target == ModelKind::Mlir)
      return rewriteMlir(*model.programs.front().module);
    if (llvm::Error error = file.kind() == ModelKind::Mlir ? loadMlir() : loadProtobuf())
      return error;
    if (llvm::Error error = checkFits(saved, target, losses))
      return error;
    warnOfFolder();
    if (target != ModelKind::Mlir)
      return writeProtobuf();

    Program &program = model.programs[chosen];
    auto module = toMlir(*buildGraph(*program.module, *program.ops),
                         saved.meta_graphs(0).graph_def(), losses);
    return module ? writeMlir(**module) : module.takeError();
  }

private:
  llvm::Error checkInput() {
    if (file.kind() != target && llvm::sys::fs::equivalent(file.path(), options.output))
      return llvm::createStringError("'" + options.output +
                                     "' is the input; write another format to another name");
    for (const Remark &remark : model.remarks)
      if (remark.kind == Remark::Kind::InvalidMlir)
        return readError(remark.message, remark.position.line, remark.position.column);
    for (const UnknownField &field : file.unknownFields())
      losses.add("the field " + quote(field.name) + " is not one of " + field.message +
                 ", and is dropped");
    return llvm::Error::success();
  }

  bool holdsTags() const {
    return target == ModelKind::MetaGraph || target == ModelKind::SavedModel;
  }

  void setTags(llvm::ArrayRef<std::string> tags) {
    if (!holdsTags() || tags.empty())
      return;
    auto &info = *saved.mutable_meta_graphs(0)->mutable_meta_info_def();
    info.clear_tags();
    for (const std::string &tag : tags)
      if (!tag.empty()) // `--tags ''` asks for none.
        info.add_tags(tag);
  }

  void tagBareGraph() {
    if (target == ModelKind::SavedModel)
      setTags({"serve"});
    setTags(options.tags);
  }

  llvm::Error loadMlir() {
    Program &program = model.programs.front();
    saved.set_saved_model_schema_version(1);
    tensorflow::MetaGraphDef &graph = *saved.add_meta_graphs();
    tensorflow::SignatureDef signature;
    if (llvm::Error error = toGraphDef(*program.module, *program.ops, *graph.mutable_graph_def(),
                                       signature, losses))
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

  llvm::Error loadProtobuf() {
    if (llvm::Error error = parseAsSavedModel(file.wire(), file.kind()).moveInto(saved))
      return error;
    if (file.kind() == ModelKind::GraphDef)
      tagBareGraph();
    else if (file.kind() == ModelKind::MetaGraph)
      setTags(options.tags);
    else if (!options.tags.empty())
      return selectMetaGraph(saved, options.tags).moveInto(chosen);
    return llvm::Error::success();
  }

  void warnOfFolder() {
    if (target == ModelKind::SavedModel && !sourceFolder)
      checkStandsAlone(saved, losses);
    else if (file.kind() == target)
      if (std::optional<std::string> warning = warningOfMissingWeights(model, options.output))
        losses.add(*warning);
    if (target == ModelKind::SavedModel || !sourceFolder)
      return;
    for (const char *name : {"variables", "assets"}) {
      std::error_code failure;
      if (llvm::sys::fs::directory_iterator(*sourceFolder + "/" + name, failure) !=
              llvm::sys::fs::directory_iterator() &&
          !failure)
        losses.add(llvm::Twine("only a SavedModel has a folder of ") + name +
                   ", so they stay with the input");
    }
  }

  /// `written`, or else an error if the input has changed in a way that spoils the output.
  llvm::Error checked(llvm::Error written) const {
    if (written)
      return written;
    if (sourceFolder && llvm::sys::fs::equivalent(*sourceFolder, options.output) &&
        FileVersion::of(file.path()) != file.version())
      return llvm::createStringError("the input was changed or replaced after it was read");
    return file.checkIntact();
  }

  llvm::Error writeStream(Writer fill) const {
    auto write = [&](llvm::raw_ostream &os) { return checked(fill(os)); };
    if (options.output != standardOutput)
      return !isSpecialFile(options.output) &&
                     llvm::sys::fs::equivalent(file.path(), options.output)
                 ? rewriteFile(options.output, file.version(), write)
                 : writeFile(options.output, write);
    std::optional<llvm::Error> failure;
    llvm::Error error =
        writeOutput(standardOutput, [&](llvm::raw_ostream &os) { failure = write(os); });
    return llvm::joinErrors(std::move(*failure), std::move(error));
  }

  llvm::Error writeMlir(mlir::ModuleOp module) const {
    MlirForm form = outputEndsWith(options, ".mlirbc") ? MlirForm::Bytecode : MlirForm::Custom;
    return writeStream([&](llvm::raw_ostream &os) { return exportMlir(module, os, form); });
  }

  /// An MLIR file can hold what the custom forms misprint, such as a function with an empty name.
  llvm::Error rewriteMlir(mlir::ModuleOp module) const {
    if (outputEndsWith(options, ".mlirbc"))
      return writeMlir(module);
    std::string cause;
    for (MlirForm form : {MlirForm::Custom, MlirForm::Generic}) {
      std::string text;
      llvm::raw_string_ostream printed(text);
      if (llvm::Error error = exportMlir(module, printed, form))
        return error;
      cause =
          llvm::toString(importMlir(text, *model.context, /*splitInputFile=*/false).takeError());
      if (cause.empty())
        return writeStream([&](llvm::raw_ostream &os) {
          os << text;
          return llvm::Error::success();
        });
    }
    return readError("MLIR prints this model in a way that it cannot read again: " + cause);
  }

  llvm::Error writeProtobuf() {
    // The bytes of the input are kept where they can be, as a fingerprint holds their hash.
    bool isSameMessage = file.kind() == target && options.tags.empty();
    std::string changed;
    if (!isSameMessage)
      if (llvm::Error error = serializeAs(saved, target).moveInto(changed))
        return error;
    saved.Clear();
    llvm::StringRef wire = isSameMessage ? file.wire() : changed;

    auto write = [&](llvm::raw_ostream &os) -> llvm::Error {
      if (!isText) {
        os << wire;
        return llvm::Error::success();
      }
      llvm::Expected<std::vector<std::string>> dropped = printTextProto(wire, target, os);
      if (!dropped)
        return dropped.takeError();
      for (const std::string &field : *dropped)
        losses.add(field + " is unknown, so text has no name for it, and it is dropped");
      return llvm::Error::success();
    };
    if (target != ModelKind::SavedModel)
      return writeStream(write);
    return writeSavedModel(options.output,
                           {.source = sourceFolder,
                            .isText = isText,
                            .dropsFingerprint = !isSameMessage || isText || file.isText()},
                           [&](llvm::raw_ostream &os) { return checked(write(os)); });
  }

  Model &model;
  const ModelFile &file;
  ModelKind target;
  const ConvertOptions &options;
  Losses &losses;
  bool isText;
  std::optional<std::string> sourceFolder;
  /// The model, whatever it came from or goes to.
  tensorflow::SavedModel saved;
  /// The program of the input that `saved` holds first.
  int chosen = 0;
};

llvm::Error convertFile(llvm::StringRef path, ModelKind target, const ConvertOptions &options,
                        Losses &losses) {
  llvm::Expected<ModelFile> file = ModelFile::open(path);
  if (!file)
    return file.takeError();
  llvm::Expected<Model> model = importModel(std::move(*file));
  return model ? Converter(*model, target, options, losses).run() : model.takeError();
}

} // namespace

std::vector<std::string> convertTargets() {
  std::vector<std::string> names;
  for (auto [name, kind] : kindsByName)
    names.push_back(name.str());
  return names;
}

llvm::Expected<Conversion> convert(llvm::StringRef path, const ConvertOptions &options) {
  if (options.output.empty())
    return llvm::createStringError("say where to write, with -o");
  llvm::Expected<ModelKind> target = targetOf(options);
  if (!target)
    return target.takeError();
  if (*target == ModelKind::SavedModel && options.output == standardOutput)
    return llvm::createStringError("a SavedModel is a folder, and cannot go to standard output");

  Conversion conversion{.path = ModelFile::nameOf(path)};
  Losses losses;
  if (llvm::Error error = llvm::handleErrors(
          convertFile(path, *target, options, losses), [&](const ReadError &refusal) {
            conversion.failure = {conversion.path, {refusal.line, refusal.column}, refusal.cause};
          }))
    return error;
  if (!conversion.failure)
    conversion.warnings = losses.messages();
  return conversion;
}

} // namespace tftidy
