#pragma once

#include "backend/executor/Device.h"
#include "backend/gpu/cuda/Api.h"

namespace tftidy::backend {

/// cuDNN, loaded at run time. It throws a failure of the kind `Unsupported` if it is missing,
/// broken or not made for this card, and must not be used after that.
class Cudnn {
public:
  /// `device` makes the copies that lay tensors out as the library wants them.
  static std::unique_ptr<Cudnn> load(Device &device, bool allowsTf32);
  Cudnn(const Cudnn &) = delete;
  Cudnn &operator=(const Cudnn &) = delete;
  ~Cudnn();

  /// False for work that the library does not do, or not in a fixed order.
  bool convolve(const Convolution &convolution);

private:
  Cudnn(const cuda::Api &api, Device &device, bool allowsTf32)
      : api(api), device(device), allowsTf32(allowsTf32) {}

  struct Problem;
  struct Method {
    int algorithm;
    std::size_t workspaceBytes;
  };
  bool describe(const Problem &problem);
  std::optional<Method> choose(Convolution::Unknown unknown);
  bool execute(const Problem &problem, Method method);
  void copy(const StridedView &to, const StridedView &from);
  template <typename Function, typename... Arguments>
  int call(Function function, Arguments... arguments);
  void check(int status) const;

  cuda::Api api;
  cuda::Handle handle = nullptr; ///< Null again once the library has aborted.
  Device &device;
  bool allowsTf32;
  /// Descriptors, which each call sets anew.
  cuda::Handle input = nullptr;
  cuda::Handle filter = nullptr;
  cuda::Handle output = nullptr;
  cuda::Handle window = nullptr;
};

} // namespace tftidy::backend
