#pragma once

#include "diagnostics/Verification.h"
#include "driver/settings/RunSettings.h"

#include "llvm/Support/Error.h"

#include <memory>
#include <mutex>

namespace tftidy {

struct Runtime;

/// A GPU that the first comparison opens, and that the next ones take turns on, with its kernels.
struct KeptGpu {
  std::mutex turn;
  std::shared_ptr<Runtime> runtime;
};

struct VerifyOptions {
  RunSettings settings;
  /// Where the original runs, if not where the fixed model does. One of the two must be "cpu".
  std::string originalDevice;
  /// The file of steps; empty to generate them.
  std::string scenario;
  /// With both 0, floats must have the same bits.
  double rtol = 0;
  double atol = 0;
  /// For the whole comparison; 0 for no limit. What is left at its end is not compared.
  double budgetSeconds = 0;
  /// What the inputs of generated steps are to be: each "NAME=FILE.npy", and each
  /// "NAME=1,224,224,3".
  std::vector<std::string> feeds = {};
  std::vector<std::string> inputShapes = {};
  /// Copies of these options share it, and must have the same settings.
  std::shared_ptr<KeptGpu> gpu = std::make_shared<KeptGpu>();
};

/// Runs both models and compares them. An error means that the job could not be done.
llvm::Expected<Verification> verify(llvm::StringRef original, llvm::StringRef fixed,
                                    const VerifyOptions &options);

} // namespace tftidy
