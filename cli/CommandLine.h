#pragma once

#include "cli/Command.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <memory>

namespace tftidy {

/// Runs the one of `commands` that the words name, or answers `--help` or `--version`.
llvm::Expected<ExitStatus> runCommandLine(llvm::ArrayRef<const char *> words,
                                          llvm::ArrayRef<std::unique_ptr<Command>> commands);

} // namespace tftidy
