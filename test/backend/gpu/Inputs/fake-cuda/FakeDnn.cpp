// FAKE_CUDA_FAIL=cudnnConvolution makes it refuse work only when it is asked to do it, and
// cudnnExecution fail then. FAKE_CUDA_ABORT=cudnnCreate or cudnnConvolution makes it abort there.
#include "Card.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cudnn.h>
#include <map>
#include <vector>

namespace {

using Ints = std::vector<int>;

/// Axes are [batch, channels, space...], and for a filter [outputs, inputs, space...].
struct Layout {
  cudnnDataType_t type;
  Ints sizes;
  Ints strides;

  std::int64_t offsetOf(const Ints &point) const {
    std::int64_t offset = 0;
    for (std::size_t axis = 0; axis < point.size(); ++axis)
      offset += std::int64_t{point[axis]} * strides[axis];
    return offset;
  }
};

} // namespace

// NOLINTBEGIN(readability-identifier-naming): these are the names in the header.
struct cudnnContext {};
struct cudnnTensorStruct : Layout {};
struct cudnnFilterStruct : Layout {};
struct cudnnConvolutionStruct {
  Ints paddings, strides, dilations;
  bool flips;
  int groups = 1;
  cudnnMathType_t math = CUDNN_DEFAULT_MATH;
};
// NOLINTEND(readability-identifier-naming)

namespace {

using Window = cudnnConvolutionStruct;
constexpr std::size_t workspaceBytes = 1000;

/// A bad status would be hidden by the generated kernels, which would then do the work.
void require(bool condition, const char *fault) {
  if (!condition)
    throw std::logic_error(fault);
}

template <typename T>
cudnnStatus_t create(T **handle) {
  *handle = new T;
  return fake::hasContext() ? CUDNN_STATUS_SUCCESS : CUDNN_STATUS_NOT_INITIALIZED;
}

template <typename T>
cudnnStatus_t destroy(T *handle) {
  delete handle;
  return CUDNN_STATUS_SUCCESS;
}

/// Steps to the next point, and returns false after the last.
bool advance(Ints &point, const Ints &sizes) {
  for (std::size_t axis = point.size(); axis-- > 0; point[axis] = 0)
    if (++point[axis] < sizes[axis])
      return true;
  return false;
}

cudnnStatus_t measure(const Layout &x, const Layout &w, const Window &window, const Layout &y,
                      std::size_t *bytes) {
  *bytes = workspaceBytes;
  bool fits = x.sizes[0] == y.sizes[0] && x.sizes[1] == w.sizes[1] * window.groups &&
              y.sizes[1] == w.sizes[0] && x.sizes.size() == window.strides.size() + 2;
  for (std::size_t k = 0; fits && k < window.strides.size(); ++k)
    fits = y.sizes[k + 2] == 1 + ((x.sizes[k + 2] + (2 * window.paddings[k]) -
                                   (((w.sizes[k + 2] - 1) * window.dilations[k]) + 1)) /
                                  window.strides[k]);
  require(fits, "the descriptors of a convolution do not agree");
  return CUDNN_STATUS_SUCCESS;
}

struct Operand {
  const Layout &layout;
  const void *start;
};

/// Computes operand `unknown` of x, w and y from the other two.
template <typename T>
void convolveAs(const std::array<Operand, 3> &operands, int unknown, const Window &window,
                const void *alpha, const void *beta) {
  const auto &[x, w, y] = operands;
  std::map<std::int64_t, double> sums;
  Ints out(y.layout.sizes.size());
  Ints taps = w.layout.sizes;
  taps[0] = 1;
  do {
    Ints tap(taps.size());
    do {
      Ints in = {out[0], (out[1] / (w.layout.sizes[0] / window.groups) * taps[1]) + tap[1]};
      bool isInside = true;
      for (std::size_t k = 2; k < tap.size(); ++k) {
        in.push_back((out[k] * window.strides[k - 2]) - window.paddings[k - 2] +
                     ((window.flips ? taps[k] - 1 - tap[k] : tap[k]) * window.dilations[k - 2]));
        isInside &= in[k] >= 0 && in[k] < x.layout.sizes[k];
      }
      if (!isInside)
        continue;
      std::int64_t at[] = {x.layout.offsetOf(in),
                           w.layout.offsetOf(tap) + w.layout.offsetOf({out[1]}),
                           y.layout.offsetOf(out)};
      double product = 1;
      for (int k = 0; k < 3; ++k)
        product *= k == unknown ? 1 : fake::element<T>(operands[k].start, at[k]);
      sums[at[unknown]] += product;
    } while (advance(tap, taps));
  } while (advance(out, y.layout.sizes));

  const Operand &result = operands[unknown];
  Ints point(out.size());
  do {
    std::int64_t at = result.layout.offsetOf(point);
    T &value = fake::element<T>(result.start, at);
    T kept = *static_cast<const T *>(beta);
    value = (*static_cast<const T *>(alpha) * sums[at]) + (kept == 0 ? 0 : kept * value);
  } while (advance(point, result.layout.sizes));
}

cudnnStatus_t convolve(const std::array<Operand, 3> &operands, int unknown, const Window &window,
                       void *workspace, std::size_t bytes, const void *alpha, const void *beta) {
  if (fake::setting("FAIL") == "cudnnConvolution")
    return CUDNN_STATUS_NOT_SUPPORTED_LAYOUT;
  if (fake::setting("FAIL") == "cudnnExecution")
    return CUDNN_STATUS_EXECUTION_FAILED;
  if (fake::setting("ABORT") == "cudnnConvolution")
    std::abort();
  require(bytes >= workspaceBytes, "the workspace is too small");
  fake::onHost(reinterpret_cast<std::uint64_t>(workspace), bytes);
  for (const Operand &operand : operands)
    require(reinterpret_cast<std::uint64_t>(operand.start) % 16 == 0, "a tensor is not aligned");
  fake::record(window.math == CUDNN_FMA_MATH ? "convolve without TF32" : "convolve with TF32");
  (operands[0].layout.type == CUDNN_DATA_DOUBLE
       ? convolveAs<double>
       : convolveAs<float>)(operands, unknown, window, alpha, beta);
  return CUDNN_STATUS_SUCCESS;
}

} // namespace

const char *cudnnGetErrorString(cudnnStatus_t) { return "the library's own words"; }
cudnnStatus_t cudnnCreate(cudnnHandle_t *it) {
  if (fake::setting("ABORT") == "cudnnCreate")
    std::abort();
  return create(it);
}

cudnnStatus_t cudnnCreateTensorDescriptor(cudnnTensorDescriptor_t *it) { return create(it); }
cudnnStatus_t cudnnCreateFilterDescriptor(cudnnFilterDescriptor_t *it) { return create(it); }
cudnnStatus_t cudnnCreateConvolutionDescriptor(Window **it) { return create(it); }
cudnnStatus_t cudnnDestroy(cudnnHandle_t it) { return destroy(it); }
cudnnStatus_t cudnnDestroyTensorDescriptor(cudnnTensorDescriptor_t it) { return destroy(it); }
cudnnStatus_t cudnnDestroyFilterDescriptor(cudnnFilterDescriptor_t it) { return destroy(it); }
cudnnStatus_t cudnnDestroyConvolutionDescriptor(Window *it) { return destroy(it); }

cudnnStatus_t cudnnSetTensorNdDescriptor(cudnnTensorDescriptor_t tensor, cudnnDataType_t type,
                                         int rank, const int sizes[], const int strides[]) {
  require(*std::min_element(strides, strides + rank) > 0, "a stride is not positive");
  *tensor = {{type, Ints(sizes, sizes + rank), Ints(strides, strides + rank)}};
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetFilterNdDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t type,
                                         cudnnTensorFormat_t format, int rank, const int sizes[]) {
  *filter = {{type, Ints(sizes, sizes + rank), Ints(rank)}};
  Ints innermostFirst;
  for (int axis = rank - 1; axis >= 2; --axis)
    innermostFirst.push_back(axis);
  innermostFirst.insert(format == CUDNN_TENSOR_NHWC ? innermostFirst.begin() : innermostFirst.end(),
                        1);
  innermostFirst.push_back(0);
  int stride = 1;
  for (int axis : innermostFirst) {
    filter->strides[axis] = stride;
    stride *= sizes[axis];
  }
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetConvolutionNdDescriptor(Window *window, int rank, const int paddings[],
                                              const int strides[], const int dilations[],
                                              cudnnConvolutionMode_t mode, cudnnDataType_t) {
  *window = {Ints(paddings, paddings + rank), Ints(strides, strides + rank),
             Ints(dilations, dilations + rank), mode == CUDNN_CONVOLUTION};
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetConvolutionGroupCount(Window *window, int groups) {
  window->groups = groups;
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetConvolutionMathType(Window *window, cudnnMathType_t math) {
  window->math = math;
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetConvolutionForwardWorkspaceSize(cudnnHandle_t, cudnnTensorDescriptor_t x,
                                                      cudnnFilterDescriptor_t w, Window *window,
                                                      cudnnTensorDescriptor_t y,
                                                      cudnnConvolutionFwdAlgo_t,
                                                      std::size_t *bytes) {
  return measure(*x, *w, *window, *y, bytes);
}

cudnnStatus_t cudnnGetConvolutionBackwardDataWorkspaceSize(
    cudnnHandle_t, cudnnFilterDescriptor_t w, cudnnTensorDescriptor_t y, Window *window,
    cudnnTensorDescriptor_t x, cudnnConvolutionBwdDataAlgo_t, std::size_t *bytes) {
  return measure(*x, *w, *window, *y, bytes);
}

cudnnStatus_t cudnnGetConvolutionBackwardFilterWorkspaceSize(
    cudnnHandle_t, cudnnTensorDescriptor_t x, cudnnTensorDescriptor_t y, Window *window,
    cudnnFilterDescriptor_t w, cudnnConvolutionBwdFilterAlgo_t, std::size_t *bytes) {
  return measure(*x, *w, *window, *y, bytes);
}

cudnnStatus_t cudnnConvolutionForward(cudnnHandle_t, const void *alpha,
                                      cudnnTensorDescriptor_t xLayout, const void *x,
                                      cudnnFilterDescriptor_t wLayout, const void *w,
                                      Window *window, cudnnConvolutionFwdAlgo_t, void *workspace,
                                      std::size_t bytes, const void *beta,
                                      cudnnTensorDescriptor_t yLayout, void *y) {
  return convolve({{{*xLayout, x}, {*wLayout, w}, {*yLayout, y}}}, 2, *window, workspace, bytes,
                  alpha, beta);
}

cudnnStatus_t cudnnConvolutionBackwardData(cudnnHandle_t, const void *alpha,
                                           cudnnFilterDescriptor_t wLayout, const void *w,
                                           cudnnTensorDescriptor_t yLayout, const void *y,
                                           Window *window, cudnnConvolutionBwdDataAlgo_t,
                                           void *workspace, std::size_t bytes, const void *beta,
                                           cudnnTensorDescriptor_t xLayout, void *x) {
  return convolve({{{*xLayout, x}, {*wLayout, w}, {*yLayout, y}}}, 0, *window, workspace, bytes,
                  alpha, beta);
}

cudnnStatus_t cudnnConvolutionBackwardFilter(cudnnHandle_t, const void *alpha,
                                             cudnnTensorDescriptor_t xLayout, const void *x,
                                             cudnnTensorDescriptor_t yLayout, const void *y,
                                             Window *window, cudnnConvolutionBwdFilterAlgo_t,
                                             void *workspace, std::size_t bytes, const void *beta,
                                             cudnnFilterDescriptor_t wLayout, void *w) {
  return convolve({{{*xLayout, x}, {*wLayout, w}, {*yLayout, y}}}, 1, *window, workspace, bytes,
                  alpha, beta);
}
