#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <memory>

namespace tftidy {

/// The bytes of the file at `path`, or of standard input for "-", with gzip undone and text turned
/// into UTF-8 without a byte order mark. A file that needs neither is mapped, not read.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readContent(llvm::StringRef path);

/// True if `path` ends in ".gz".
bool wantsPacking(llvm::StringRef path);

/// Gzips `content` in place if `path` wants that, and returns it.
llvm::StringRef packedFor(llvm::StringRef path, std::string &content);

} // namespace tftidy
