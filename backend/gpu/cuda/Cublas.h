#pragma once

#include "backend/executor/Device.h"
#include "backend/gpu/cuda/Api.h"

namespace tftidy::backend {

/// cuBLAS, loaded at run time.
class Cublas {
public:
  /// Throws a failure of the kind `Unsupported` if no version of it is installed that works with
  /// this driver.
  static std::unique_ptr<Cublas> load(DeviceMemory &memory, bool allowsTf32);
  Cublas(const Cublas &) = delete;
  Cublas &operator=(const Cublas &) = delete;
  ~Cublas() { api.cublasDestroy(handle); }

  /// False for work that the library does not do.
  bool multiply(const MatrixProduct &product);

private:
  Cublas(const cuda::Api &api, cuda::Handle handle, DeviceMemory &memory, bool allowsTf32)
      : api(api), handle(handle), memory(memory), allowsTf32(allowsTf32) {}
  void check(int status) const;

  cuda::Api api;
  cuda::Handle handle;
  DeviceMemory &memory;
  bool allowsTf32;
};

} // namespace tftidy::backend
