#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace tftidy {

/// Gives `use` the content of a file that is not a model, unpacked and in UTF-8 if it is text. An
/// error from either step comes back with the file's name, and any line and column, before it.
llvm::Error readInput(llvm::StringRef path, llvm::function_ref<llvm::Error(llvm::StringRef)> use);

/// An error at a place in the content that `readInput` gave.
llvm::Error inputError(const llvm::Twine &cause, std::uint32_t line, std::uint32_t column);

} // namespace tftidy
