#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"

#include <string>

namespace tftidy {

/// The first of "stem_1", "stem_2"... that is free, as TensorFlow's `Graph.unique_name` numbers
/// them. The caller keeps `lastSuffix` for each stem, so that many names from one stem take linear
/// time.
inline std::string nextUniqueName(llvm::StringRef stem, unsigned &lastSuffix,
                                  llvm::function_ref<bool(llvm::StringRef)> isTaken) {
  while (true)
    if (std::string name = (stem + "_" + llvm::Twine(++lastSuffix)).str(); !isTaken(name))
      return name;
}

} // namespace tftidy
