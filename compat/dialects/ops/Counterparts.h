#pragma once

#include "ops/OpSchema.h"

#include <string>

namespace tftidy {

inline std::string resourceCounterpartOf(llvm::StringRef name) {
  return schemaOf(name).resourceForm.str();
}

} // namespace tftidy
