#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <functional>
#include <string>

namespace tftidy {

/// How graphs are run, for any of the jobs that run them.
struct RunSettings {
  /// "cpu", "gpu" or "gpu-emulated".
  std::string device = "cpu";
  /// The prefix of the checkpoint to restore. A SavedModel has its own.
  std::string checkpoint;
  /// Those of the meta graph to run, as "serve,gpu". It may be empty if there is no doubt.
  std::string tags;
  double stepSeconds = 600;
  /// 0 for three quarters of the machine's memory.
  std::uint64_t memoryMegabytes = 0;
  std::uint64_t seed = 0;
  /// False keeps matrix products and convolutions in generated code.
  bool usesLibraries = true;
  /// Lets a GPU's libraries round the factors of float32 products to TensorFloat-32.
  bool allowsTf32 = false;
  /// If set, it is told now and then what is being done.
  std::function<void(llvm::StringRef)> onProgress;
  /// If set, another thread calls it with the cause when one op takes a step well past a limit. The
  /// op cannot be stopped but by ending the process.
  std::function<void(llvm::StringRef)> onOverrun;
  /// True if `tags` is empty on purpose: it chooses the meta graph that has none, if there is one.
  bool prefersNoTags = false;
  /// If set, it is called when much has been computed that oneDNN would do faster.
  std::function<void()> onMissingOneDnn = nullptr;
};

} // namespace tftidy
