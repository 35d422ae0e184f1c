#pragma once

#include "analyzer/Assumptions.h"
#include "driver/verify/Verify.h"
#include "importers/Model.h"

namespace tftidy {

/// `fixedSource` is the path by which the fixed model's variables and assets are found. The
/// fetches of `assumptions` are one more step.
llvm::Expected<Verification> verifyModels(const Model &original, const Model &fixed,
                                          llvm::StringRef fixedSource, const VerifyOptions &options,
                                          const Assumptions &assumptions);

} // namespace tftidy
