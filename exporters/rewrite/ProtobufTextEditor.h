#pragma once

#include "exporters/rewrite/TextEdit.h"
#include "formats/ModelKind.h"

#include <vector>

namespace tftidy {

/// The edits that turn `text`, which parses to the binary message `before`, into a text that parses
/// to `after`. They touch only the fields that differ, so comments, layout and unknown fields stay.
std::vector<TextEdit> editProtobufText(llvm::StringRef text, ModelKind kind, llvm::StringRef before,
                                       llvm::StringRef after);

} // namespace tftidy
