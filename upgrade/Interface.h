// The signatures that an export is to have.
#pragma once

#include "upgrade/Prune.h"

namespace tftidy::upgrade {

/// Each entry is "KEY=TENSOR", or a tensor alone. With no inputs, they are the placeholders that
/// the outputs need.
llvm::Expected<tensorflow::SignatureDef> makeSignature(Draft &draft,
                                                       llvm::ArrayRef<std::string> inputs,
                                                       llvm::ArrayRef<std::string> outputs);

/// Those of `source` that answer requests, without the inputs that are now constants.
Signatures servingSignatures(const tensorflow::MetaGraphDef &source,
                             llvm::ArrayRef<const Op *> pinned);

/// Lines for a user who has to choose the inputs and outputs.
std::vector<std::string> describeLikelyEnds(Draft &draft);

} // namespace tftidy::upgrade
