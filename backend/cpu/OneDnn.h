#pragma once

#include "backend/executor/Device.h"

#include <memory>

namespace tftidy::backend {

/// oneDNN, loaded at run time. Each method returns false, having done nothing, for work that the
/// installed library does not do.
class OneDnn {
public:
  /// Null if it is not installed.
  static std::unique_ptr<OneDnn> load();
  ~OneDnn();

  bool multiply(const MatrixProduct &product);
  bool hasConvolutions() const;
  bool convolve(const Convolution &convolution);
  /// Calls `work` with each number below `count`, on the library's own threads.
  bool runOnThreads(std::size_t count, llvm::function_ref<void(std::size_t)> work);

private:
  explicit OneDnn(void *library);

  struct State;
  std::unique_ptr<State> state;
};

} // namespace tftidy::backend
