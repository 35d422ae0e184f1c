// Finds and reads `tf-tidy.toml`. See docs/configuration.md.
#pragma once

#include "driver/check/Check.h"

namespace tftidy {

/// Reads `text` as the file at `path`, which tells where relative paths start and whether it is a
/// `pyproject.toml`. One of those gives nothing if it has no `[tool.tf-tidy]`. No file is opened.
llvm::Expected<std::optional<Configuration>>
parseConfiguration(llvm::StringRef text, llvm::StringRef path, ExtraRules extraRules = {});

llvm::Expected<Configuration> readConfiguration(llvm::StringRef path, ExtraRules extraRules);

/// The nearest one in or above the working folder; an empty one if there is none.
llvm::Expected<Configuration> findConfiguration(ExtraRules extraRules);

} // namespace tftidy
