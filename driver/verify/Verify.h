#pragma once

#include "diagnostics/Verification.h"
#include "driver/settings/RunSettings.h"

#include "llvm/Support/Error.h"

namespace tftidy {

struct VerifyOptions {
  RunSettings settings;
  /// Where the original runs, if not where the fixed model does. One of the two must be "cpu".
  std::string originalDevice;
  /// The file of steps; empty to generate them.
  std::string scenario;
  /// With both 0, floats must have the same bits.
  double rtol = 0;
  double atol = 0;
};

/// Runs both models and compares them. An error means that the job could not be done.
llvm::Expected<Verification> verify(llvm::StringRef original, llvm::StringRef fixed,
                                    const VerifyOptions &options);

} // namespace tftidy
