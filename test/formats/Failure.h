#pragma once

#include "llvm/Support/Error.h"

#include <string>

namespace tftidy {

/// The message of a failed result, for a test to match.
template <typename T>
std::string failureOf(llvm::Expected<T> result) {
  return result ? "no failure" : llvm::toString(result.takeError());
}

} // namespace tftidy
