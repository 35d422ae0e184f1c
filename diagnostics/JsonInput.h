// Reads the JSON that users store, baselines and reports, without trusting it.
#pragma once

#include "llvm/Support/JSON.h"

namespace tftidy {

/// As `llvm::json::parse`, which would overflow its stack on deep nesting.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef text);

/// An error unless `root` is an object whose member `key` is `version`. `what` is "a baseline".
llvm::Error checkVersion(const llvm::json::Value &root, llvm::StringRef key, int version,
                         llvm::StringRef what);

} // namespace tftidy
