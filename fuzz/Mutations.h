// Changes that keep the structure of an input. Most changes to single bytes are syntax errors, and
// the parsers of MLIR and protobuf are prebuilt, so they give the fuzzer no hints.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <random>
#include <string>

namespace tftidy::fuzz {

using Random = std::minstd_rand;

/// Drops, repeats or replaces one word, number, string, bracket with its content, or line.
std::string mutateText(llvm::StringRef text, Random &random);

/// Changes one field at any depth of a binary protobuf, and updates the lengths around it.
std::string mutateMessage(llvm::StringRef message, Random &random,
                          llvm::function_ref<std::string(llvm::StringRef)> mutateBytes);

} // namespace tftidy::fuzz
