#include "formats/detect/ForeignFile.h"

#include "formats/ReadError.h"
#include "formats/protobuf/Wire.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <array>

namespace tftidy {
namespace {

/// How far from either end of a file a signature is looked for.
constexpr std::size_t signatureBytes = 1024;

llvm::Error checkpoint() {
  return notAModel("this is part of a checkpoint, which holds values but no graph; give the "
                   "'.meta' file beside it, or the SavedModel folder");
}

llvm::Error keras(llvm::StringRef what) {
  return otherModel("this is " + what +
                    ", not a TensorFlow graph; load it in Keras, write a SavedModel with "
                    "model.export(folder), and give that folder");
}

bool hasAt(llvm::StringRef content, std::size_t offset, llvm::StringRef signature) {
  return content.substr(offset).starts_with(signature);
}

/// White space and "<" can also be the tag and the length of a node, but no markup comes next.
bool isWebPage(llvm::StringRef content) {
  content = content.ltrim();
  return content.consume_front("<") && !content.empty() &&
         (llvm::isAlpha(content.front()) || content.front() == '!' || content.front() == '?');
}

/// The signature may follow a block of the user's, whose size is a power of two.
bool isHdf5(llvm::StringRef content) {
  return llvm::any_of(std::array{0, 512, 1024, 2048},
                      [&](int offset) { return hasAt(content, offset, "\x89HDF\r\n\x1A\n"); });
}

llvm::Error zipArchive(llvm::StringRef content) {
  constexpr std::size_t directoryBytes = std::size_t{1} << 16;
  llvm::StringRef directory = content.take_back(directoryBytes);
  if (directory.contains("model.weights.") ||
      content.take_front(signatureBytes).contains("keras_version"))
    return keras("a Keras archive");
  if (directory.contains("/data.pkl"))
    return otherModel("this is a PyTorch model; only TensorFlow's graphs are read");
  return unrecognised("this is a ZIP archive; unpack it and give the model inside");
}

/// What stands where a model should be, so that a folder search must not pass over it.
llvm::Error refuseStandIn(llvm::StringRef content) {
  if (llvm::Error error = refusePointer(content, "the model"))
    return error;
  if (isWebPage(content))
    return readError("this is a web page (HTML or XML), not the model; the download may have "
                     "needed a sign-in, or the address of the raw file");
  if (!content.empty() && content.find_first_not_of('\0') == llvm::StringRef::npos)
    return readError("the file has only zeros, as an incomplete download leaves it; download or "
                     "copy it again");
  return llvm::Error::success();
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

llvm::Error refusePointer(llvm::StringRef content, llvm::StringRef what) {
  if (content.starts_with("version https://git-lfs.") ||
      content.starts_with("version https://hawser."))
    return readError("this is a Git LFS pointer, not " + what + "; fetch it with 'git lfs pull'");
  if (content.starts_with("/annex/objects/"))
    return readError("this is a git-annex pointer, not " + what +
                     "; fetch it with 'git annex get'");
  return llvm::Error::success();
}

llvm::Error refuseForeignFile(llvm::StringRef content) {
  llvm::StringRef head = content.take_front(signatureBytes);
  llvm::StringRef tail = content.take_back(signatureBytes);

  if (llvm::Error error = refuseStandIn(content))
    return error;
  if (isHdf5(content))
    return keras("an HDF5 file, as Keras saves");
  if (head.starts_with("PK\x03\x04"))
    return zipArchive(content);
  if (head.starts_with("{") && (head.contains("\"class_name\"") || head.contains("keras_version")))
    return keras("the JSON of a Keras model");
  if (head.starts_with("\x93NUMPY"))
    return notAModel("this is a NumPy array, not a graph; 'run' takes one with --feed");
  if (head.starts_with("\x1F\x8B"))
    return unrecognised("this file was gzipped twice; unpack it first");
  // A signature that is a word counts only with a null byte, which text never has.
  if (hasAt(head, 257, "ustar") && hasAt(head, 99, {"\0", 1}))
    return unrecognised("this is a tar archive; unpack it and give the model inside");
  if (head.starts_with("BZh") || head.starts_with("\xFD\x37zXZ") ||
      head.starts_with("\x28\xB5\x2F\xFD") || head.starts_with("7z\xBC\xAF"))
    return unrecognised("this file is compressed, but not with gzip; unpack it first");
  if (hasAt(head, 4, "TFL3") && hasAt(head, 3, {"\0", 1}))
    return otherModel("this is a TensorFlow Lite model (.tflite); give the SavedModel or GraphDef "
                      "that it was converted from");
  if (isOnnx(content) || head.starts_with("ir_version:"))
    return otherModel("this is an ONNX model; if it was converted from TensorFlow, give the "
                      "SavedModel or GraphDef that it came from");
  if (tail.ends_with("\x57\xFB\x80\x8B\x24\x75\x47\xDB") ||
      head.starts_with("model_checkpoint_path:"))
    return checkpoint();
  if (hasAt(head, 23, "brain.Event:"))
    return notAModel("this is a TensorBoard event log; write the graph with tf.io.write_graph, "
                     "and give that file");
  return llvm::Error::success();
}

llvm::Error refuseMergeConflict(llvm::StringRef content) {
  std::size_t start = content.starts_with("<<<<<<< ") ? 0 : content.find("\n<<<<<<< ");
  if (start == llvm::StringRef::npos || !content.substr(start).contains("\n>>>>>>> "))
    return llvm::Error::success();
  return readError("the file has a merge conflict; resolve it",
                   1 + content.take_front(start + 1).count('\n'), 1);
}

llvm::Error refuseCheckpointPath(llvm::StringRef path) {
  llvm::StringRef extension = llvm::sys::path::extension(path);
  if ((extension.starts_with(".data-") && extension.contains("-of-")) ||
      llvm::sys::fs::exists(path + ".index"))
    return checkpoint();
  return llvm::Error::success();
}

} // namespace tftidy
