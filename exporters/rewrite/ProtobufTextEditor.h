#pragma once

#include "exporters/rewrite/ProtobufRewriter.h"
#include "exporters/rewrite/TextEdit.h"
#include "exporters/rewrite/TextFields.h"
#include "formats/ModelKind.h"
#include "formats/protobuf/Wire.h"

#include <vector>

namespace tftidy {

/// The edits that turn `text`, which parses to the binary message `before`, into a text that parses
/// to `after`. They touch only the fields that differ, so comments, layout and unknown fields stay.
std::vector<TextEdit> editProtobufText(llvm::StringRef text, ModelKind kind, llvm::StringRef before,
                                       llvm::StringRef after);

/// Does the same for changed copies of a few nodes of a GraphDef that was imported from `wire`.
class GraphExcerptEditor {
public:
  GraphExcerptEditor(llvm::StringRef text, llvm::StringRef wire);

  /// `originals` are the ops that were copied, in their order. Nothing if one is outside the main
  /// graph, or if the text has its nodes in a list.
  std::optional<std::vector<TextEdit>> editsFor(EditedModule excerpt,
                                                llvm::ArrayRef<mlir::Operation *> originals) const;

private:
  llvm::StringRef text;
  std::vector<FieldSpan> spans;
  std::vector<WireField> nodes;
};

} // namespace tftidy
