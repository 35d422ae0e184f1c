#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace tftidy {

/// True if a checkpoint of either format has this prefix, whole or not.
bool isCheckpointPrefix(llvm::StringRef prefix);

/// The prefix of the checkpoint that a user means by `path`: a prefix, one of its files, a
/// SavedModel, or a training folder, which stands for its latest checkpoint.
llvm::Expected<std::string> findCheckpoint(llvm::StringRef path);

} // namespace tftidy
