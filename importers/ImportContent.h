#pragma once

#include "importers/Model.h"

namespace tftidy {

/// Reads a model from `content`, which must outlive it.
llvm::Expected<Model> importContent(llvm::StringRef name, llvm::StringRef content,
                                    const tensorflow::OpList *customOps);

} // namespace tftidy
