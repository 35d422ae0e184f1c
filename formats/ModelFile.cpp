#include "formats/ModelFile.h"

#include "formats/Content.h"
#include "formats/ForeignFile.h"
#include "formats/ReadError.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace tftidy {

std::optional<std::string> savedModelIn(llvm::StringRef folder) {
  // TensorFlow prefers them in this order.
  for (llvm::StringRef name : {"saved_model.pb", "saved_model.pbtxt"}) {
    llvm::SmallString<128> path = folder;
    llvm::sys::path::append(path, name);
    if (!folder.empty() && llvm::sys::fs::exists(path))
      return std::string(path);
  }
  return std::nullopt;
}

std::string ModelFile::nameOf(llvm::StringRef path) {
  return path == "-" ? "<stdin>" : savedModelIn(path).value_or(path.str());
}

llvm::Expected<ModelFile> ModelFile::open(llvm::StringRef path) {
  ModelFile file;
  file.name = nameOf(path);
  if (path != "-" && llvm::sys::fs::is_directory(file.name))
    return notAModel("this folder is not a SavedModel: it has no saved_model.pb");

  if (llvm::Error error = file.load(path == "-" ? path : file.name)) {
    if (llvm::Error checkpoint = refuseCheckpointPath(path)) {
      llvm::consumeError(std::move(error));
      return checkpoint;
    }
    return error;
  }
  return file;
}

llvm::Expected<ModelFile> ModelFile::fromContent(llvm::StringRef name,
                                                 std::unique_ptr<llvm::MemoryBuffer> content) {
  ModelFile file;
  file.name = name;
  file.buffer = std::move(content);
  if (llvm::Error error = file.recognise())
    return error;
  return file;
}

llvm::Error ModelFile::load(llvm::StringRef path) {
  if (llvm::Error error = readContent(path).moveInto(buffer))
    return error;
  return recognise();
}

llvm::Error ModelFile::recognise() {
  if (llvm::Error error = refuseForeignFile(content()))
    return error;
  if (llvm::Error error = detectSyntax(content()).moveInto(syntax))
    return error;

  if (syntax == Syntax::BinaryProto)
    return kindOfBinaryProto(content()).moveInto(modelKind);
  if (syntax == Syntax::TextProto)
    return loadTextProto();
  if (syntax == Syntax::MlirText) // MLIR's lexer stops at the null byte, which a mapping may lack.
    buffer = llvm::MemoryBuffer::getMemBufferCopy(content());
  modelKind = ModelKind::Mlir;
  return llvm::Error::success();
}

llvm::Error ModelFile::loadTextProto() {
  if (llvm::Error error = outlineText(content()).moveInto(textOutline))
    return error;
  if (llvm::Error error = kindOfTextProto(textOutline).moveInto(modelKind))
    return error;
  parsed = std::make_unique<ParsedText>();
  return parseTextProto(content(), textOutline, modelKind).moveInto(*parsed);
}

} // namespace tftidy
