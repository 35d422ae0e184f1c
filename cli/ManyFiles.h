// What the commands that take many files have in common.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <functional>

namespace tftidy {

/// Sets `jobs` from the text of --jobs, unless that is empty.
llvm::Error parseJobs(llvm::StringRef text, unsigned &jobs);

/// Null unless standard error is a terminal.
std::function<void(std::size_t done, std::size_t total)> progressBar();

} // namespace tftidy
