#pragma once

#include "formats/ModelFile.h"

#include <vector>

namespace tftidy::backend {

/// The encoded values of a message field in one meta graph. None if the file has no meta graphs.
std::vector<llvm::StringRef> metaGraphFields(const ModelFile &file, std::size_t program,
                                             int number);

} // namespace tftidy::backend
