#include "formats/ModelFile.h"

#include "formats/Content.h"
#include "formats/ReadError.h"
#include "formats/detect/ForeignFile.h"
#include "formats/protobuf/TextSyntax.h"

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

static llvm::Error notASavedModel(llvm::StringRef folder) {
  // TensorFlow Serving keeps a SavedModel for each version, in folders with numbers for names.
  std::string last;
  std::error_code failure;
  for (llvm::sys::fs::directory_iterator next(folder, failure), end; !failure && next != end;
       next.increment(failure))
    if (savedModelIn(next->path()) && llvm::StringRef(next->path()).compare_numeric(last) > 0)
      last = next->path();
  return notAModel(
      "this folder is not a SavedModel: it has no saved_model.pb" +
      (last.empty() ? "" : "; name one of the versions in it, such as '" + last + "'"));
}

llvm::Expected<ModelFile> ModelFile::open(llvm::StringRef path) {
  ModelFile file;
  file.name = nameOf(path);
  if (path != "-" && llvm::sys::fs::is_directory(file.name))
    return notASavedModel(file.name);
  if (path != "-")
    file.fileVersion = FileVersion::of(file.name);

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

llvm::Error ModelFile::checkIntact() const {
  if (fileVersion.wasOverwrittenAt(name))
    return readError("the file was changed or cut short while it was being read");
  return llvm::Error::success();
}

llvm::Error ModelFile::load(llvm::StringRef path) {
  if (llvm::Error error = readContent(path).moveInto(buffer))
    return error;
  llvm::Error error = recognise();
  if (llvm::Error conflict = error ? refuseMergeConflict(content()) : llvm::Error::success()) {
    llvm::consumeError(std::move(error));
    return conflict;
  }
  return error;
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
  if (llvm::Error error = kindOfTextProto(textOutline).moveInto(modelKind)) {
    if (isProtobufText(content()))
      return error;
    llvm::consumeError(std::move(error));
    return unknownContent("this text is neither protobuf nor MLIR");
  }
  parsed = std::make_unique<ParsedText>();
  return parseTextProto(content(), textOutline, modelKind).moveInto(*parsed);
}

} // namespace tftidy
