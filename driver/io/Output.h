#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

namespace tftidy {

/// The path that stands for standard output.
inline constexpr llvm::StringLiteral standardOutput = "-";

/// Sends what `write` produces to `path`. Success means that all of it arrived; after a failure, a
/// file is as it was before.
llvm::Error writeOutput(llvm::StringRef path, llvm::function_ref<void(llvm::raw_ostream &)> write);

/// For a process that is about to end without unwinding. It allocates nothing.
void removeUnfinishedOutput();

} // namespace tftidy
