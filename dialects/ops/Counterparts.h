#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace tftidy {

/// The op that does with resource handles what `name` does with refs; empty if there is none.
std::string resourceCounterpartOf(llvm::StringRef name);

} // namespace tftidy
