#include "backend/gpu/cuda/Cudnn.h"

#include "backend/gpu/Pool.h"
#include "backend/gpu/cuda/Aborts.h"

namespace tftidy::backend {
namespace {

using Unknown = Convolution::Unknown;
using Ints = llvm::SmallVector<int, 5>;

constexpr std::size_t mostWorkspaceBytes = std::size_t{1} << 30;

/// The library names the last axis second, whatever the layout.
Ints inLibraryOrder(const Shape &numbers) {
  Ints ordered(numbers.begin(), numbers.end());
  std::rotate(ordered.begin() + 1, ordered.end() - 1, ordered.end());
  return ordered;
}

} // namespace

/// The tensors as the library takes them. Those that are not the caller's own are not yet set.
struct Cudnn::Problem {
  explicit Problem(const Convolution &given) : unknown(given.unknown) {
    // It pads both ends alike. Where that gives other windows, it gets a padded copy.
    bool isEven = llvm::all_of(given.axes, [](const WindowAxis &axis) {
      std::int64_t room = axis.inputSize + (2 * axis.paddingBefore) - reachOf(axis);
      return room >= 0 && (room / axis.stride) + 1 == axis.outputSize;
    });
    Shape padded = given.input.shape();
    for (auto [k, axis] : llvm::enumerate(given.axes)) {
      paddings.push_back(isEven ? axis.paddingBefore : 0);
      margins.push_back(isEven ? 0 : axis.paddingBefore);
      strides.push_back(axis.stride);
      dilations.push_back(axis.dilation);
      if (!isEven)
        padded[k + 1] = std::max(axis.paddingBefore + axis.inputSize,
                                 ((axis.outputSize - 1) * axis.stride) + reachOf(axis));
    }
    // Its kernels load 16 bytes at a time, and a slice may start anywhere.
    auto ownOrNew = [](const Tensor &own, const Shape &shape) {
      return own.offset() == 0 && own.shape() == shape ? own : Tensor(own.dtype(), shape);
    };
    input = ownOrNew(given.input, padded);
    output = ownOrNew(given.output, given.output.shape());
    const Shape &taps = given.filter.shape();
    filter = Tensor(given.filter.dtype(), Shape{taps.back()} + taps.before(taps.rank() - 1));
  }

  static std::int64_t reachOf(const WindowAxis &axis) {
    return ((axis.windowSize - 1) * axis.dilation) + 1;
  }

  /// These three are in the order of `Unknown`.
  std::array<const Tensor *, 3> tensors() const { return {&output, &input, &filter}; }

  /// Where the elements of the caller's tensors are in ours.
  std::array<StridedView, 3> placesOf(const Convolution &given) const {
    StridedView inside = input;
    for (auto [k, axis] : llvm::enumerate(given.axes))
      inside = inside.slice(k + 1, margins[k], axis.inputSize);
    Shape outputsLast =
        Shape(llvm::to_vector(llvm::seq<std::int64_t>(1, filter.rank()))) + Shape{0};
    return {output, inside, StridedView(filter).transposed(outputsLast)};
  }

  Unknown unknown;
  Tensor input;
  Tensor filter; ///< [output channels, space..., input channels of a group].
  Tensor output;
  Ints paddings, margins, strides, dilations;
};

template <typename Function, typename... Arguments>
int Cudnn::call(Function function, Arguments... arguments) {
  int status = cuda::dnnSuccess;
  if (!cuda::survives([&] { status = function(arguments...); })) {
    handle = nullptr;
    unsupported("it aborted, as it does when a part of it, or of its cuBLAS, is missing");
  }
  return status;
}

std::unique_ptr<Cudnn> Cudnn::load(Device &device, bool allowsTf32) {
  cuda::Api api;
  if (std::string failure = api.load(cuda::Library::Dnn, "libcudnn.so.9"); !failure.empty())
    unsupported("it did not load: {0}", failure);
  std::unique_ptr<Cudnn> library(new Cudnn(api, device, allowsTf32));
  cuda::Handle handle = nullptr;
  library->check(library->call(api.cudnnCreate, &handle));
  library->handle = handle;
  library->check(library->call(api.cudnnCreateTensorDescriptor, &library->input));
  library->check(library->call(api.cudnnCreateTensorDescriptor, &library->output));
  library->check(library->call(api.cudnnCreateFilterDescriptor, &library->filter));
  library->check(library->call(api.cudnnCreateConvolutionDescriptor, &library->window));
  return library;
}

Cudnn::~Cudnn() {
  if (!handle)
    return;
  std::ignore = cuda::survives([&] {
    api.cudnnDestroyConvolutionDescriptor(window);
    api.cudnnDestroyFilterDescriptor(filter);
    api.cudnnDestroyTensorDescriptor(output);
    api.cudnnDestroyTensorDescriptor(input);
    api.cudnnDestroy(handle);
  });
}

void Cudnn::check(int status) const {
  if (status != cuda::dnnSuccess)
    unsupported("it failed: {0}", api.cudnnGetErrorString(status));
}

bool Cudnn::describe(const Problem &problem) {
  if (llvm::any_of(problem.tensors(), [](const Tensor *each) { return each->count() > INT32_MAX; }))
    return false;
  int rank = problem.input.rank();
  int type = problem.input.dtype() == DType::F64 ? cuda::dataF64 : cuda::dataF32;
  auto setImages = [&](cuda::Handle descriptor, const StridedView &images) {
    return call(api.cudnnSetTensorNdDescriptor, descriptor, type, rank,
                inLibraryOrder(images.sizes).data(), inLibraryOrder(images.strides).data());
  };
  int statuses[] = {setImages(input, problem.input),
                    setImages(output, problem.output),
                    call(api.cudnnSetFilterNdDescriptor, filter, type, cuda::channelsLast, rank,
                         inLibraryOrder(problem.filter.shape()).data()),
                    call(api.cudnnSetConvolutionNdDescriptor, window, rank - 2,
                         problem.paddings.data(), problem.strides.data(), problem.dilations.data(),
                         cuda::crossCorrelation, type),
                    call(api.cudnnSetConvolutionGroupCount, window,
                         problem.input.size(-1) / problem.filter.size(-1)),
                    call(api.cudnnSetConvolutionMathType, window,
                         allowsTf32 ? cuda::mathWithTf32 : cuda::mathWithoutTf32)};
  return llvm::all_of(statuses, [](int status) { return status == cuda::dnnSuccess; });
}

/// Only plain sums of products, in an order that the sizes fix. The library's other algorithms add
/// with atomics, or transform the images, which rounds more and spreads each NaN.
std::optional<Cudnn::Method> Cudnn::choose(Unknown unknown) {
  auto offer = [&](auto query, cuda::Handle first, cuda::Handle second, cuda::Handle result,
                   int algorithm) -> std::optional<Method> {
    std::size_t bytes = 0;
    if (call(query, handle, first, second, window, result, algorithm, &bytes) != cuda::dnnSuccess ||
        bytes > mostWorkspaceBytes)
      return std::nullopt;
    return Method{algorithm, bytes};
  };
  if (unknown == Unknown::Input)
    return offer(api.cudnnGetConvolutionBackwardDataWorkspaceSize, filter, output, input,
                 cuda::inputInOrder);
  if (unknown == Unknown::Filter)
    return offer(api.cudnnGetConvolutionBackwardFilterWorkspaceSize, input, output, filter,
                 cuda::filterInOrder);
  for (int algorithm : {cuda::forwardWithIndices, cuda::forwardPlain})
    if (std::optional<Method> method =
            offer(api.cudnnGetConvolutionForwardWorkspaceSize, input, filter, output, algorithm))
      return method;
  return std::nullopt;
}

bool Cudnn::execute(const Problem &problem, Method method) {
  static constexpr float narrow[] = {0, 1};
  static constexpr double wide[] = {0, 1};
  auto scale = [&](int n) {
    return problem.input.dtype() == DType::F64 ? static_cast<const void *>(wide + n) : narrow + n;
  };
  auto start = [&](const Tensor &tensor, Intent intent) {
    return cuda::asPointer(addressOf(tensor, *device.memory(), intent));
  };
  Tensor workspace(DType::U8, {static_cast<std::int64_t>(method.workspaceBytes)});
  using Operand = std::pair<cuda::Handle, const Tensor &>;
  auto launch = [&](auto function, Operand first, Operand second, Operand result) {
    return call(function, handle, scale(1), first.first, start(first.second, Intent::Read),
                second.first, start(second.second, Intent::Read), window, method.algorithm,
                start(workspace, Intent::Write), method.workspaceBytes, scale(0), result.first,
                start(result.second, Intent::Write));
  };
  Operand x(input, problem.input);
  Operand w(filter, problem.filter);
  Operand y(output, problem.output);
  int status = cuda::dnnSuccess;
  if (problem.unknown == Unknown::Output)
    status = launch(api.cudnnConvolutionForward, x, w, y);
  else if (problem.unknown == Unknown::Input)
    status = launch(api.cudnnConvolutionBackwardData, w, y, x);
  else
    status = launch(api.cudnnConvolutionBackwardFilter, x, y, w);
  // The lower statuses are refusals, which it makes before it runs anything.
  if (status != cuda::dnnSuccess && status < cuda::dnnInternalError)
    return false;
  check(status);
  return true;
}

void Cudnn::copy(const StridedView &to, const StridedView &from) {
  if (to.buffer == from.buffer)
    return;
  Launch launch(Formula::identity(), Reducer::None, from, to);
  launch.name = "Layout";
  device.run(launch);
}

bool Cudnn::convolve(const Convolution &convolution) {
  if (convolution.axes.size() != 2 && convolution.axes.size() != 3)
    return false;
  Problem problem(convolution);
  std::optional<Method> method = describe(problem) ? choose(problem.unknown) : std::nullopt;
  if (!method)
    return false;

  int unknown = static_cast<int>(problem.unknown);
  std::array<StridedView, 3> places = problem.placesOf(convolution);
  std::array<StridedView, 3> given = {convolution.output, convolution.input, convolution.filter};
  if (problem.unknown != Unknown::Input && problem.input.shape() != convolution.input.shape())
    copy(problem.input, StridedView::number(problem.input.dtype(), 0));
  for (int k = 0; k < 3; ++k)
    if (k != unknown)
      copy(places[k], given[k]);
  if (!execute(problem, *method))
    return false;
  copy(given[unknown], places[unknown]);
  return true;
}

} // namespace tftidy::backend
