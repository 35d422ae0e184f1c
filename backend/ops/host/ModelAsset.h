#pragma once

#include "backend/executor/OpKernelContext.h"
#include "formats/checkpoint/Checkpoint.h"

#include "llvm/Support/MemoryBuffer.h"

namespace tftidy::backend {

/// Ends the run if `path` leads out of the model's folder, through a link.
void requireInsideModel(const ModelFiles &files, llvm::StringRef path, llvm::StringRef advice);

/// The V2 checkpoint that `files` names. Fails if it cannot be read, or must not be.
Checkpoint openCheckpoint(const ModelFiles &files);

/// The file in the model's assets folder that `path` stands for. A path from elsewhere, such as one
/// on the machine where the model was made, stands for the asset with the same last name. Nothing
/// outside that folder is ever opened, even through a link.
std::unique_ptr<llvm::MemoryBuffer> readAsset(const ModelFiles &files, llvm::StringRef path);

} // namespace tftidy::backend
