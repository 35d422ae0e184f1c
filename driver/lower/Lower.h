#pragma once

#include "driver/settings/RunSettings.h"

#include "llvm/Support/Error.h"

#include <vector>

namespace tftidy {

struct LowerOptions {
  RunSettings settings;
  /// "linalg", "llvm", "gpu" or "ptx".
  std::string stage;
  /// That of the card, for PTX.
  int capability = 80;
  /// The file of steps; empty to generate them.
  std::string scenario;
};

struct Lowered {
  std::string text;
  /// Why the kernels of some steps may be missing.
  std::vector<std::string> gaps;
};

/// Kernels depend on shapes, so this runs the model on the host and lists those that it needs.
llvm::Expected<Lowered> lower(llvm::StringRef path, const LowerOptions &options);

} // namespace tftidy
