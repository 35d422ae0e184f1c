#include "formats/ForeignFile.h"

#include "formats/ReadError.h"
#include "formats/Wire.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace tftidy {
namespace {

/// How far from either end of a file a signature is looked for.
constexpr std::size_t signatureBytes = 1024;

llvm::Error checkpoint() {
  return notAModel("this is part of a checkpoint, which holds values but no graph; give the "
                   "'.meta' file beside it, or the SavedModel folder");
}

llvm::Error keras(llvm::StringRef what) {
  return notAModel("this is " + what +
                   ", not a TensorFlow graph; load it in Keras, write a SavedModel with "
                   "model.export(folder), and give that folder");
}

bool hasAt(llvm::StringRef content, std::size_t offset, llvm::StringRef signature) {
  return content.substr(offset).starts_with(signature);
}

bool isWebPage(llvm::StringRef head) {
  head = head.ltrim();
  return head.starts_with("<") && (head.contains_insensitive("<!doctype html") ||
                                   head.contains_insensitive("<html") || head.starts_with("<?xml"));
}

/// An ONNX `ModelProto` opens with a version, as a SavedModel does, but has its graph in field 7.
bool isOnnx(llvm::StringRef content) {
  constexpr std::uint32_t irVersion = 1;
  constexpr std::uint32_t graph = 7;
  constexpr llvm::StringLiteral graphTag = ":";

  WireReader reader(content);
  std::optional<WireField> field = reader.next();
  if (!field || !field->isVarint(irVersion))
    return false;
  while ((field = reader.next()))
    if (field->isBytes(graph))
      return true;
  return reader.rest().starts_with(graphTag);
}

} // namespace

llvm::Error refuseForeignFile(llvm::StringRef content) {
  llvm::StringRef head = content.take_front(signatureBytes);
  llvm::StringRef tail = content.take_back(signatureBytes);

  // These two stand where a model should be, so a folder search must not pass over them.
  if (head.starts_with("version https://git-lfs."))
    return readError("this is a Git LFS pointer, not the model; fetch it with 'git lfs pull'");
  if (isWebPage(head))
    return readError("this is a web page (HTML or XML), not the model; the download may have "
                     "needed a sign-in, or the address of the raw file");

  if (head.starts_with("\x89HDF\r\n"))
    return keras("an HDF5 file, as Keras saves");
  if (head.starts_with("PK\x03\x04")) {
    if (tail.contains("model.weights.") || head.contains("keras_version"))
      return keras("a Keras archive");
    return notAModel("this is a ZIP archive; unpack it and give the model inside");
  }
  // A signature that is a word counts only with a null byte, which text never has.
  if (hasAt(head, 257, "ustar") && hasAt(head, 99, {"\0", 1}))
    return notAModel("this is a tar archive; unpack it and give the model inside");
  if (head.starts_with("BZh") || head.starts_with("\xFD\x37zXZ") ||
      head.starts_with("\x28\xB5\x2F\xFD"))
    return notAModel("this file is compressed, but not with gzip; unpack it first");
  if (hasAt(head, 4, "TFL3") && hasAt(head, 3, {"\0", 1}))
    return notAModel("this is a TensorFlow Lite model (.tflite); give the SavedModel or GraphDef "
                     "that it was converted from");
  if (isOnnx(content))
    return notAModel("this is an ONNX model; if it was converted from TensorFlow, give the "
                     "SavedModel or GraphDef that it came from");
  if (tail.ends_with("\x57\xFB\x80\x8B\x24\x75\x47\xDB") ||
      head.starts_with("model_checkpoint_path:"))
    return checkpoint();
  if (hasAt(head, 23, "brain.Event:"))
    return notAModel("this is a TensorBoard event log; write the graph with tf.io.write_graph, "
                     "and give that file");
  return llvm::Error::success();
}

llvm::Error refuseCheckpointPath(llvm::StringRef path) {
  llvm::StringRef extension = llvm::sys::path::extension(path);
  if ((extension.starts_with(".data-") && extension.contains("-of-")) ||
      llvm::sys::fs::exists(path + ".index"))
    return checkpoint();
  return llvm::Error::success();
}

} // namespace tftidy
