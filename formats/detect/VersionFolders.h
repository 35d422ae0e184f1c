#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace tftidy {

/// If `path` is a server's base folder, the SavedModels in it whose names are numbers, lowest
/// first. Otherwise none.
std::vector<std::string> versionFoldersOf(llvm::StringRef path);

} // namespace tftidy
