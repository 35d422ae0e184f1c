#include "driver/convert/Convert.h"

#include "converter/Converter.h"
#include "driver/io/MissingWeights.h"
#include "driver/io/Output.h"
#include "formats/ReadError.h"
#include "formats/SavedModelFolder.h"
#include "support/OutputFile.h"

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

/// Runs a `Converter`, and puts its result on the disk.
class ConvertJob {
public:
  ConvertJob(Model &model, ModelKind target, const ConvertOptions &options,
             ConversionWarnings &losses)
      : model(model), file(model.file), target(target), options(options), losses(losses),
        isText(options.isText || outputEndsWith(options, ".pbtxt")),
        converter(model, {target, isText, outputEndsWith(options, ".mlirbc"), options.tags},
                  losses) {
    if (file.kind() == ModelKind::SavedModel)
      sourceFolder = savedModelFolderOf(file.path());
  }

  llvm::Error run() {
    if (file.kind() != target && llvm::sys::fs::equivalent(file.path(), options.output))
      return llvm::createStringError("'" + options.output +
                                     "' is the input; write another format to another name");
    if (llvm::Error error = converter.load())
      return error;
    warnOfFolder();
    if (llvm::Error error = converter.encode())
      return error;
    auto write = [&](llvm::raw_ostream &os) { return converter.write(os); };
    if (target != ModelKind::SavedModel)
      return writeStream(write);
    return writeSavedModel(
        options.output,
        {.source = sourceFolder,
         .isText = isText,
         .dropsFingerprint = !converter.isSameMessage() || isText || file.isText()},
        [&](llvm::raw_ostream &os) { return checked(write(os)); });
  }

private:
  void warnOfFolder() {
    if (target == ModelKind::SavedModel && !sourceFolder)
      converter.warnIfIncomplete();
    else if (file.kind() == target && target != ModelKind::Mlir)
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

  Model &model;
  const ModelFile &file;
  ModelKind target;
  const ConvertOptions &options;
  ConversionWarnings &losses;
  bool isText;
  Converter converter;
  std::optional<std::string> sourceFolder;
};

llvm::Error convertFile(llvm::StringRef path, ModelKind target, const ConvertOptions &options,
                        ConversionWarnings &losses) {
  llvm::Expected<ModelFile> file = ModelFile::open(path);
  if (!file)
    return file.takeError();
  llvm::Expected<Model> model = importModel(std::move(*file));
  return model ? ConvertJob(*model, target, options, losses).run() : model.takeError();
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
  ConversionWarnings losses;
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
