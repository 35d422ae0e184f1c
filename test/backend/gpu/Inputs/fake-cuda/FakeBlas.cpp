#include "Card.h"

#include <algorithm>
#include <cublas_v2.h>

struct cublasContext { // NOLINT(readability-identifier-naming)
  cublasMath_t mode = CUBLAS_DEFAULT_MATH;
};

namespace {

double read(const void *start, cudaDataType type, std::int64_t index) {
  if (type == CUDA_R_16F)
    return __half2float(fake::element<__half>(start, index));
  if (type == CUDA_R_16BF)
    return __bfloat162float(fake::element<__nv_bfloat16>(start, index));
  return type == CUDA_R_32F ? fake::element<float>(start, index)
                            : fake::element<double>(start, index);
}

void write(void *start, cudaDataType type, std::int64_t index, double value) {
  if (type == CUDA_R_16F)
    fake::element<__half>(start, index) = __double2half(value);
  else if (type == CUDA_R_16BF)
    fake::element<__nv_bfloat16>(start, index) = __double2bfloat16(value);
  else if (type == CUDA_R_32F)
    fake::element<float>(start, index) = static_cast<float>(value);
  else
    fake::element<double>(start, index) = value;
}

} // namespace

cublasStatus_t cublasCreate(cublasHandle_t *handle) {
  if (!fake::hasContext())
    return CUBLAS_STATUS_NOT_INITIALIZED;
  *handle = new cublasContext;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  if (!fake::hasContext())
    throw std::logic_error("cuBLAS outlived its context");
  delete handle;
  return CUBLAS_STATUS_SUCCESS;
}

const char *cublasGetStatusString(cublasStatus_t) { return "the library's own words"; }

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  handle->mode = mode;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t opA,
                                          cublasOperation_t opB, int m, int n, int k,
                                          const void *alpha, const void *a, cudaDataType typeA,
                                          int pitchA, long long strideA, const void *b,
                                          cudaDataType typeB, int pitchB, long long strideB,
                                          const void *beta, void *c, cudaDataType typeC, int pitchC,
                                          long long strideC, int batch, cublasComputeType_t compute,
                                          cublasGemmAlgo_t) {
  if (fake::setting("FAIL") == "cublasGemm")
    return CUBLAS_STATUS_EXECUTION_FAILED;
  if (pitchA < std::max(1, opA == CUBLAS_OP_N ? m : k) ||
      pitchB < std::max(1, opB == CUBLAS_OP_N ? k : n) || pitchC < std::max(1, m))
    return CUBLAS_STATUS_INVALID_VALUE;
  bool isWide = compute == CUBLAS_COMPUTE_64F;
  if (typeA != typeC || typeB != typeC || isWide != (typeC == CUDA_R_64F))
    return CUBLAS_STATUS_INVALID_VALUE;
  bool isTf32 = compute == CUBLAS_COMPUTE_32F_FAST_TF32 ||
                (handle->mode & CUBLAS_TF32_TENSOR_OP_MATH) == CUBLAS_TF32_TENSOR_OP_MATH;
  fake::record(isTf32 ? "multiply with TF32" : "multiply without TF32");

  auto scale = [&](const void *number) {
    return isWide ? *static_cast<const double *>(number) : *static_cast<const float *>(number);
  };
  auto place = [](cublasOperation_t op, std::int64_t row, std::int64_t column, int pitch) {
    return op == CUBLAS_OP_N ? row + (column * pitch) : column + (row * pitch);
  };
  for (int matrix = 0; matrix < batch; ++matrix)
    for (int row = 0; row < m; ++row)
      for (int column = 0; column < n; ++column) {
        double sum = 0;
        for (int term = 0; term < k; ++term)
          sum += read(a, typeA, (matrix * strideA) + place(opA, row, term, pitchA)) *
                 read(b, typeB, (matrix * strideB) + place(opB, term, column, pitchB));
        std::int64_t at = (matrix * strideC) + place(CUBLAS_OP_N, row, column, pitchC);
        double before = scale(beta) == 0 ? 0 : scale(beta) * read(c, typeC, at);
        write(c, typeC, at, (scale(alpha) * sum) + before);
      }
  return CUBLAS_STATUS_SUCCESS;
}
