// A lock is held for as long as the tensor that stands for it lives (kernels/mutex_ops.cc).

#include "backend/ops/Families.h"

namespace tftidy::backend {
namespace {

struct Lock : Object {
  std::vector<Tensor> contents() const override { return {}; }
};

struct Mutex : Object {
  std::vector<Tensor> contents() const override { return {}; }

  std::weak_ptr<Object> holder;
};

void acquire(OpKernelContext &op) {
  auto &mutex = op.object<Mutex>(0, "a mutex");
  if (!mutex.holder.expired())
    return op.wait("the mutex is locked");
  auto lock = std::make_shared<Lock>();
  mutex.holder = lock;
  op.setOutput(Tensor::ofObject(DType::Variant, std::move(lock)));
}

} // namespace

void addMutexOps(OpLibrary &ops) {
  ops.add("MutexV2", [](OpKernelContext &op) {
    op.setHandle(op.shared("mutex", [] { return std::make_shared<Mutex>(); }));
  });
  ops.add("MutexLock", acquire);
  ops.add("ConsumeMutexLock", [](OpKernelContext &op) { op.object<Lock>(0, "a lock"); });
}

} // namespace tftidy::backend
