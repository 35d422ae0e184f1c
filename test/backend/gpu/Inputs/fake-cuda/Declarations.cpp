// Holds backend/gpu/cuda/Api.def against the toolkit's headers. If this compiles, they agree.
#include "backend/gpu/cuda/Api.h"

#include <cublas_v2.h>
#include <cuda.h>
#include <cudnn.h>
#include <string_view>
#include <type_traits>

namespace {

using tftidy::backend::cuda::DevicePointer;
using tftidy::backend::cuda::Handle;

/// A type of theirs, as we spell it.
template <typename T>
struct Ours {
  using Type = T;
};
template <typename T>
  requires std::is_enum_v<T> && (sizeof(T) == sizeof(int))
struct Ours<T> {
  using Type = int;
};
template <typename T>
struct Ours<T *> {
  using Type = std::conditional_t<std::is_class_v<T>, Handle, typename Ours<T>::Type *>;
};
template <typename Result, typename... Parameters>
struct Ours<Result (*)(Parameters...)> {
  using Type = Ours<Result>::Type(typename Ours<Parameters>::Type...);
};

// For C++ alone, the header overloads one function. This picks the one that it exports.
using Gemm = cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,
                            const void *, const void *, cudaDataType, int, long long, const void *,
                            cudaDataType, int, long long, const void *, void *, cudaDataType, int,
                            long long, int, cublasComputeType_t, cublasGemmAlgo_t);
[[maybe_unused]] Gemm *exported(Gemm *function) { return function; }
template <typename Function>
Function *exported(Function *function) {
  return function;
}

#define SPELL(name) #name
#define FUNCTION(library, name, symbol, Result, ...)                                               \
  static_assert(std::string_view(SPELL(name)) == #symbol);                                         \
  static_assert(std::is_same_v<Ours<decltype(exported(name))>::Type, Result(__VA_ARGS__)>);
#define CONSTANT(ours, theirs, value) static_assert((theirs) == (value));
#include "backend/gpu/cuda/Api.def"

// The driver is given an array of these, and cuBLAS a flag with no mode beside it.
static_assert(sizeof(CUjit_option) == sizeof(int) && CUBLAS_DEFAULT_MATH == 0);

} // namespace
