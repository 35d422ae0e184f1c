#include "driver/fix/PendingModel.h"

#include "driver/io/Output.h"
#include "formats/Content.h"

#include "llvm/Support/FileSystem.h"

namespace tftidy {

static llvm::Error removeFingerprint(const SavedModelOptions &folder) {
  if (!folder.source || !folder.dropsFingerprint)
    return llvm::Error::success();
  std::string path = *folder.source + "/fingerprint.pb";
  if (std::error_code failure = llvm::sys::fs::remove(path))
    return llvm::createStringError("cannot remove the stale '" + path + "': " + failure.message());
  return llvm::Error::success();
}

llvm::Expected<PendingModel> PendingModel::make(const Rope &content, const ModelFile &original,
                                                bool hasChanged, Destination destination) {
  PendingModel model;
  model.destination = std::move(destination);
  auto &[path, isInPlace] = model.destination;
  if (original.kind() == ModelKind::SavedModel && path != standardOutput)
    model.folder = {.source = savedModelFolderOf(original.path()),
                    .isText = original.isText(),
                    .dropsFingerprint = hasChanged};

  // To name the input as the output is to fix it in place.
  std::optional<std::string> own = model.folder ? model.folder->source : original.path();
  if (own && !isInPlace && original.version() != FileVersion() && path != standardOutput &&
      llvm::sys::fs::equivalent(*own, path) && (model.folder || !isSpecialFile(path))) {
    isInPlace = true;
    if (model.folder)
      path = original.path();
  }

  // A fingerprint is of the protobuf that TensorFlow loads, and not of another beside that.
  if (isInPlace && model.folder && own)
    if (std::optional<std::string> loaded = savedModelIn(*own))
      model.folder->dropsFingerprint &= llvm::sys::fs::equivalent(*loaded, original.path());

  bool isFile = isInPlace ||
                (!path.empty() && path != standardOutput && !model.folder && !isSpecialFile(path));
  if (!isFile || wantsPacking(path))
    model.inMemory = content.join();
  if (!isFile)
    return model;
  auto write = [&](llvm::raw_ostream &os) {
    os.SetBufferSize(std::size_t{1} << 18);
    if (std::optional<std::string> unpacked = model.inMemory)
      os << packedFor(path, *unpacked);
    else
      content.writeTo(os);
    return llvm::Error::success();
  };
  if (llvm::Error error = (isInPlace ? StagedFile::rewrite(path, original.version(), write)
                                     : StagedFile::write(path, write))
                              .moveInto(model.staged))
    return error;
  return model;
}

llvm::Expected<ModelFile> PendingModel::readBack(llvm::StringRef name) const {
  if (inMemory)
    return ModelFile::fromContent(
        name, llvm::MemoryBuffer::getMemBuffer(*inMemory, name, /*RequiresNullTerminator=*/false));
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> mapped = readContent(staged->temporaryPath());
  if (!mapped)
    return mapped.takeError();
  return ModelFile::fromContent(name, std::move(*mapped));
}

llvm::Error PendingModel::commit() {
  const std::string &path = destination.path;
  if (staged) {
    if (llvm::Error error = staged->commit())
      return error;
    return folder ? removeFingerprint(*folder) : llvm::Error::success();
  }
  if (path.empty())
    return llvm::Error::success();
  if (!folder)
    return writeOutput(path, [&](llvm::raw_ostream &os) { os << packedFor(path, *inMemory); });
  return writeSavedModel(path, *folder, [&](llvm::raw_ostream &os) {
    os << *inMemory;
    return llvm::Error::success();
  });
}

} // namespace tftidy
