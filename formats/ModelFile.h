#pragma once

#include "formats/detect/DetectKind.h"
#include "formats/protobuf/TextOutline.h"
#include "formats/protobuf/TextProto.h"
#include "support/FileVersion.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <memory>
#include <optional>
#include <string>

namespace tftidy {

/// The protobuf inside `folder`, if that is a SavedModel.
std::optional<std::string> savedModelIn(llvm::StringRef folder);

/// A file that is known to hold a model, ready for an importer. Whatever it returns stays valid
/// for as long as it lives, also when it is moved.
class ModelFile {
public:
  /// Opens a file, a SavedModel folder, or "-" for standard input. Errors are `ReadError`s.
  static llvm::Expected<ModelFile> open(llvm::StringRef path);

  /// A model that is in memory, under the name that reports are to give it.
  static llvm::Expected<ModelFile> fromContent(llvm::StringRef name,
                                               std::unique_ptr<llvm::MemoryBuffer> content);

  /// What reports call the input at `path`: "<stdin>" for "-", and for a SavedModel the protobuf
  /// inside it.
  static std::string nameOf(llvm::StringRef path);

  const std::string &path() const { return name; }
  /// What the file was just before it was read. It is empty for a stream.
  const FileVersion &version() const { return fileVersion; }
  /// A `ReadError` if the file has been written to since then. A mapped file shows such writes, so
  /// whatever was made of it may be wrong.
  llvm::Error checkIntact() const;

  ModelKind kind() const { return modelKind; }
  bool isText() const { return syntax == Syntax::TextProto || syntax == Syntax::MlirText; }

  /// The content, unpacked, and in UTF-8 if it is text. MLIR text is followed by a null byte.
  llvm::StringRef content() const { return buffer->getBuffer(); }

  /// The content, if it is text, or else nothing.
  llvm::StringRef text() const { return isText() ? content() : llvm::StringRef(); }

  /// The binary message of a protobuf model, whichever form the file has. Of a binary file, only
  /// the outermost fields are known to be well formed.
  llvm::StringRef wire() const { return parsed ? llvm::StringRef(parsed->wire) : content(); }

  /// Where the parts of a protobuf text are. It has no children for any other input.
  const TextField &outline() const { return textOutline; }

  std::optional<RepeatedField> repeatedField() const {
    return parsed ? parsed->repeatedField : std::nullopt;
  }
  /// What a protobuf text holds that `wire` does not.
  llvm::ArrayRef<UnknownField> unknownFields() const {
    return parsed ? llvm::ArrayRef(parsed->unknownFields) : llvm::ArrayRef<UnknownField>();
  }

private:
  ModelFile() = default;

  llvm::Error load(llvm::StringRef path);
  llvm::Error recognise();
  llvm::Error loadTextProto();

  std::string name;
  FileVersion fileVersion;
  std::unique_ptr<llvm::MemoryBuffer> buffer;
  Syntax syntax = Syntax::BinaryProto;
  ModelKind modelKind = ModelKind::Mlir;
  TextField textOutline;
  std::unique_ptr<ParsedText> parsed;
};

} // namespace tftidy
