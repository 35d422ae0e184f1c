#pragma once

#include "formats/checkpoint/ArraySlice.h"

#include "llvm/ADT/StringRef.h"

#include <string>

namespace tftidy {

/// The key of the index entry for one stored slice of the tensor `name`.
std::string sliceKey(llvm::StringRef name, llvm::ArrayRef<Extent> extents);

/// Whether `key` is one of those, and not the name of a tensor.
inline bool isSliceKey(llvm::StringRef key) { return key.starts_with('\0'); }

} // namespace tftidy
