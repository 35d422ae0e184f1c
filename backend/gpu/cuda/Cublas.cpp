#include "backend/gpu/cuda/Cublas.h"

#include "backend/gpu/Pool.h"

namespace tftidy::backend {

static int dataTypeOf(DType dtype) {
  if (widthOf(dtype) == 2)
    return dtype == DType::F16 ? cuda::realF16 : cuda::realBF16;
  return dtype == DType::F32 ? cuda::realF32 : cuda::realF64;
}

std::unique_ptr<Cublas> Cublas::load(DeviceMemory &memory, bool allowsTf32) {
  std::string failure;
  for (const char *file : {"libcublas.so.13", "libcublas.so.12"}) {
    cuda::Api api;
    cuda::Handle handle = nullptr;
    if (std::string cause = api.load(cuda::Library::Blas, file); !cause.empty()) {
      if (!failure.starts_with("it did not start"))
        failure = formatMessage("it did not load: {0}", cause);
      continue;
    }
    if (int status = api.cublasCreate(&handle); status != cuda::blasSuccess) {
      failure = formatMessage("it did not start: {0}", api.cublasGetStatusString(status));
      continue;
    }
    std::unique_ptr<Cublas> library(new Cublas(api, handle, memory, allowsTf32));
    library->check(api.cublasSetMathMode(handle, cuda::fullPrecisionSums));
    return library;
  }
  unsupported("{0}", failure);
}

void Cublas::check(int status) const {
  if (status != cuda::blasSuccess)
    failMachine("cuBLAS failed: {0}", api.cublasGetStatusString(status));
}

bool Cublas::multiply(const MatrixProduct &product) {
  const auto &[left, right, result] = product;
  std::optional<MatrixLayout> a = layoutOf(left);
  std::optional<MatrixLayout> b = layoutOf(right);
  if (!isFloat(result.dtype) || !a || !b || left.strides[0] < 0 || right.strides[0] < 0 ||
      std::max({a->pitch, b->pitch, left.sizes[2], *llvm::max_element(result.sizes)}) > INT32_MAX)
    return false;

  // The two scales have the type in which it computes.
  static constexpr float narrow[] = {0, 1};
  static constexpr double wide[] = {0, 1};
  bool isWide = result.dtype == DType::F64;
  auto scale = [&](int n) { return isWide ? static_cast<const void *>(wide + n) : narrow + n; };
  int compute = isWide ? cuda::computeF64 : cuda::computeF32;
  if (allowsTf32 && result.dtype == DType::F32)
    compute = cuda::computeTf32;
  int type = dataTypeOf(result.dtype);
  auto start = [&](const StridedView &view, Intent intent) {
    return cuda::asPointer(addressOf(view, memory, intent));
  };
  auto operation = [](MatrixLayout layout) {
    return layout.isTransposed ? cuda::transposed : cuda::asItIs;
  };

  // It reads by columns, so to it each matrix is transposed: it is asked for right' * left'.
  std::int64_t rows = result.sizes[1];
  std::int64_t columns = result.sizes[2];
  int status = api.cublasGemmStridedBatchedEx(
      handle, operation(*b), operation(*a), columns, rows, left.sizes[2], scale(1),
      start(right, Intent::Read), type, b->pitch, right.strides[0], start(left, Intent::Read), type,
      a->pitch, left.strides[0], scale(0), start(result, Intent::Write), type, columns,
      rows * columns, result.sizes[0], compute, cuda::anyProduct);
  if (status == cuda::blasUnsupported || status == cuda::blasWrongCard)
    return false;
  check(status);
  return true;
}

} // namespace tftidy::backend
