// LevelDB's table of sorted keys and values, which is what the index of a checkpoint is.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>

namespace tftidy {

using TableVisitor = llvm::function_ref<llvm::Error(llvm::StringRef key, llvm::StringRef value)>;

/// Whether `content` ends as a table does.
bool isSortedTable(llvm::StringRef content);

/// Visits each entry in order, after checking its block's checksum. The arguments last for the
/// call.
llvm::Error readSortedTable(llvm::StringRef content, TableVisitor visit);

/// Undoes Snappy, with which a block may be compressed. Gives nothing if `packed` is malformed.
std::optional<std::string> uncompressSnappy(llvm::StringRef packed);

} // namespace tftidy
