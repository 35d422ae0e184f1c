#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace tftidy {

/// Rewrites text from before 2022, known by its `func @name`, so that MLIR reads it. Nothing moves
/// to another line. Returns nothing for newer text. Old types such as `!tf.resource` stay: the
/// `tf` dialect reads them.
std::optional<std::string> modernize(llvm::StringRef text);

} // namespace tftidy
