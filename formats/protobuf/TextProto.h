#pragma once

#include "formats/ModelKind.h"
#include "formats/protobuf/TextOutline.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace google::protobuf {
class Descriptor;
class Message;
} // namespace google::protobuf

namespace tftidy {

/// A field in protobuf text that we do not know: a misspelling, or one from a newer TensorFlow.
struct UnknownField {
  std::string name;
  std::string message;   ///< The type that lacks it, such as "NodeDef".
  TextPosition position; ///< Of its first use.
  std::size_t uses = 1;
};

/// A single field that the text gives more than once.
struct RepeatedField {
  std::string name;
  TextPosition position; ///< Of its second use.
};

struct ParsedText {
  std::string wire;
  std::vector<UnknownField> unknownFields = {}; ///< The first `limits::listedUnknownFields`.
  /// The first, and only in a SavedModel: TensorFlow merges the text of other models.
  std::optional<RepeatedField> repeatedField = std::nullopt;
};

/// `kind` is not MLIR.
const google::protobuf::Descriptor &messageTypeOf(ModelKind kind);

/// Turns the text of a model into its binary form, without the fields that we do not know.
llvm::Expected<ParsedText> parseTextProto(llvm::StringRef text, const TextField &outline,
                                          ModelKind kind);

/// Merges a text that is not a model into `message`, and returns the fields that were skipped.
llvm::Expected<std::vector<UnknownField>> mergeTextProto(llvm::StringRef text,
                                                         google::protobuf::Message &message);

} // namespace tftidy
