#include "backend/cpu/OneDnn.h"

#include "backend/cpu/OneDnnConvolutions.h"

#include <dlfcn.h>
#include <oneapi/dnnl/dnnl.h>

namespace tftidy::backend {

struct OneDnn::State {
  decltype(&dnnl_sgemm) sgemm;
  /// From GCC's OpenMP library, if oneDNN was built on that.
  void (*parallel)(void (*)(void *), void *data, unsigned threads, unsigned flags);
  int (*threadNumber)();
  int (*threadCount)();
  std::unique_ptr<OneDnnConvolutions> convolutions;
};

std::unique_ptr<OneDnn> OneDnn::load() {
  // It is never unloaded, as its threads outlive their work. pip puts its copy beside our `bin`.
  for (const char *name : {"libdnnl.so.2", "$ORIGIN/../lib/libdnnl.so.2", "libdnnl.so.3"})
    if (void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
        library && dlsym(library, "dnnl_sgemm"))
      return std::unique_ptr<OneDnn>(new OneDnn(library));
  return nullptr;
}

OneDnn::OneDnn(void *library) : state(std::make_unique<State>()) {
  auto bind = [&]<typename Function>(Function &function, const char *name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
  };
  bind(state->sgemm, "dnnl_sgemm");
  bind(state->parallel, "GOMP_parallel");
  bind(state->threadNumber, "omp_get_thread_num");
  bind(state->threadCount, "omp_get_num_threads");
  state->convolutions = loadOneDnnConvolutions(library);
}

OneDnn::~OneDnn() = default;

bool OneDnn::multiply(const MatrixProduct &product) {
  const auto &[left, right, result] = product;
  std::optional<MatrixLayout> a = layoutOf(left);
  std::optional<MatrixLayout> b = layoutOf(right);
  if (result.dtype != DType::F32 || !a || !b)
    return false;
  auto start = [](const StridedView &view, Intent intent) {
    return reinterpret_cast<float *>(view.buffer->onHost(intent)) + view.offset;
  };
  const float *lefts = start(left, Intent::Read);
  const float *rights = start(right, Intent::Read);
  float *results = start(result, Intent::Write);
  for (std::int64_t k = 0; k < result.sizes[0]; ++k)
    if (state->sgemm(a->isTransposed ? 'T' : 'N', b->isTransposed ? 'T' : 'N', result.sizes[1],
                     result.sizes[2], left.sizes[2], 1, lefts + (k * left.strides[0]), a->pitch,
                     rights + (k * right.strides[0]), b->pitch, 0,
                     results + (k * result.strides[0]), result.sizes[2]) != dnnl_success)
      failMachine("oneDNN could not multiply {0} by {1}", left.sizes, right.sizes);
  return true;
}

bool OneDnn::hasConvolutions() const { return state->convolutions != nullptr; }

bool OneDnn::convolve(const Convolution &convolution) {
  return state->convolutions && state->convolutions->run(convolution);
}

bool OneDnn::runOnThreads(std::size_t count, llvm::function_ref<void(std::size_t)> work) {
  if (!state->parallel || !state->threadNumber || !state->threadCount)
    return false;
  auto share = [&] {
    for (std::size_t index = state->threadNumber(); index < count; index += state->threadCount())
      work(index);
  };
  state->parallel([](void *data) { (*static_cast<decltype(share) *>(data))(); }, &share, 0, 0);
  return true;
}

} // namespace tftidy::backend
