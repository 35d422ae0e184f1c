#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <string>

namespace tftidy {

inline constexpr std::size_t longestQuotedName = 400;

/// `name` in single quotes, truncated if it is very long.
std::string quote(llvm::StringRef name);

/// "1 input", "2 inputs".
std::string pluralize(std::uint64_t number, llvm::StringRef noun);

} // namespace tftidy
