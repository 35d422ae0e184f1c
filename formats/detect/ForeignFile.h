// Names the files that people pass in place of a model, and says what to do instead.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace tftidy {

/// A `ReadError` if `content` bears the signature of a format that is not read.
llvm::Error refuseForeignFile(llvm::StringRef content);

/// A `ReadError` if `content` is what Git LFS or git-annex leaves in place of `what`.
llvm::Error refusePointer(llvm::StringRef content, llvm::StringRef what);

/// A `ReadError` at the first marker of a merge conflict in `content`, if it has any. Only to
/// explain an input that is already known not to be readable.
llvm::Error refuseMergeConflict(llvm::StringRef content);

/// A `ReadError` if `path` names a part of a checkpoint that has no signature: its prefix, or its
/// data. Only to explain an input that is already known not to be a model.
llvm::Error refuseCheckpointPath(llvm::StringRef path);

} // namespace tftidy
