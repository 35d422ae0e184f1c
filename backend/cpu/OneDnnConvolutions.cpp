#include "backend/cpu/OneDnnConvolutions.h"

#include <dlfcn.h>
#include <map>
#include <oneapi/dnnl/dnnl.h>

#if DNNL_VERSION_MAJOR != 2

std::unique_ptr<tftidy::backend::OneDnnConvolutions>
tftidy::backend::loadOneDnnConvolutions(void *) {
  return nullptr;
}

#else

/// The function of that name in `library`, with the type that the header gives it.
#define DNNL(function) reinterpret_cast<decltype(&dnnl_##function)>(find("dnnl_" #function))

namespace tftidy::backend {
namespace {

using Unknown = Convolution::Unknown;

void check(dnnl_status_t status) {
  if (status != dnnl_success)
    failMachine("oneDNN failed with status {0} in a convolution", static_cast<int>(status));
}

/// oneDNN names axes as [batch, channels, space...] and [outputs, inputs, space...].
StridedView inLibraryOrder(const Tensor &tensor, bool isFilter) {
  int rank = tensor.rank();
  Shape order = isFilter ? Shape{rank - 1, rank - 2} : Shape{0, rank - 1};
  for (int axis = 0; axis < rank - 2; ++axis)
    order.push_back(isFilter ? axis : axis + 1);
  return StridedView(tensor).transposed(order);
}

class Convolutions : public OneDnnConvolutions {
public:
  explicit Convolutions(void *library) : library(library) {
    check(DNNL(engine_create)(&engine, dnnl_cpu, 0));
    check(DNNL(stream_create)(&stream, engine, dnnl_stream_default_flags));
  }
  Convolutions(const Convolutions &) = delete;
  Convolutions &operator=(const Convolutions &) = delete;

  ~Convolutions() override {
    llvm::for_each(primitives, DNNL(primitive_destroy));
    llvm::for_each(descriptors, DNNL(primitive_desc_destroy));
    llvm::for_each(memories, DNNL(memory_destroy));
    DNNL(stream_destroy)(stream);
    DNNL(engine_destroy)(engine);
  }

  bool run(const Convolution &convolution) override {
    if (convolution.input.dtype() != DType::F32 ||
        convolution.input.size(-1) != convolution.filter.size(-2))
      return false;
    Shape key = convolution.input.shape() + convolution.output.shape();
    key.push_back(static_cast<int>(convolution.unknown));
    for (const WindowAxis &axis : convolution.axes)
      key.append({axis.windowSize, axis.stride, axis.dilation, axis.paddingBefore});
    auto [entry, isNew] = prepared.try_emplace(key);
    if (isNew)
      entry->second = prepare(convolution);
    if (entry->second)
      execute(*entry->second, convolution);
    return entry->second.has_value();
  }

private:
  /// A tensor as we hold it, and as the kernel wants it if that differs.
  struct Operand {
    int role;
    dnnl_memory_t ours;
    dnnl_memory_t theirs;
    dnnl_primitive_t reorder = nullptr;
    std::int64_t bytes = 0;
  };

  struct Prepared {
    dnnl_primitive_t primitive;
    std::array<Operand, 3> operands; ///< In the order of `Convolution::Unknown`.
  };

  void *find(const char *name) {
    void *&function = functions[name];
    return function ? function : function = dlsym(library, name);
  }

  dnnl_memory_desc_t describe(const StridedView &view, bool isLayoutFree) {
    dnnl_memory_desc_t descriptor;
    check(isLayoutFree
              ? DNNL(memory_desc_init_by_tag)(&descriptor, view.rank(), view.sizes.data(), dnnl_f32,
                                              dnnl_format_tag_any)
              : DNNL(memory_desc_init_by_strides)(&descriptor, view.rank(), view.sizes.data(),
                                                  dnnl_f32, view.strides.data()));
    return descriptor;
  }

  dnnl_primitive_desc_t describe(const Convolution &convolution, Unknown unknown) {
    dnnl_dims_t strides, gaps, before, after;
    for (auto [k, axis] : llvm::enumerate(convolution.axes)) {
      strides[k] = axis.stride;
      gaps[k] = axis.dilation - 1;
      before[k] = axis.paddingBefore;
      after[k] = std::max<std::int64_t>(0, ((axis.outputSize - 1) * axis.stride) +
                                               ((axis.windowSize - 1) * axis.dilation) + 1 -
                                               axis.inputSize - axis.paddingBefore);
    }
    dnnl_memory_desc_t input = describe(inLibraryOrder(convolution.input, false), false);
    dnnl_memory_desc_t filter = describe(inLibraryOrder(convolution.filter, true), true);
    dnnl_memory_desc_t output = describe(inLibraryOrder(convolution.output, false), false);
    dnnl_convolution_desc_t operation;
    dnnl_status_t status = dnnl_success;
    if (unknown == Unknown::Output)
      status = DNNL(dilated_convolution_forward_desc_init)(
          &operation, dnnl_forward_training, dnnl_convolution_direct, &input, &filter, nullptr,
          &output, strides, gaps, before, after);
    else if (unknown == Unknown::Input)
      status = DNNL(dilated_convolution_backward_data_desc_init)(
          &operation, dnnl_convolution_direct, &input, &filter, &output, strides, gaps, before,
          after);
    else
      status = DNNL(dilated_convolution_backward_weights_desc_init)(
          &operation, dnnl_convolution_direct, &input, &filter, nullptr, &output, strides, gaps,
          before, after);

    dnnl_primitive_desc_t forward =
        unknown == Unknown::Output ? nullptr : describe(convolution, Unknown::Output);
    dnnl_primitive_desc_t descriptor = nullptr;
    if (status != dnnl_success || DNNL(primitive_desc_create)(&descriptor, &operation, nullptr,
                                                              engine, forward) != dnnl_success)
      return nullptr;
    return descriptors.emplace_back(descriptor);
  }

  dnnl_primitive_t makePrimitive(dnnl_primitive_desc_t descriptor) {
    dnnl_primitive_t primitive = nullptr;
    check(DNNL(primitive_create)(&primitive, descriptor));
    return primitives.emplace_back(primitive);
  }

  dnnl_memory_t makeMemory(const dnnl_memory_desc_t &descriptor) {
    dnnl_memory_t memory = nullptr;
    check(DNNL(memory_create)(&memory, &descriptor, engine, DNNL_MEMORY_NONE));
    return memories.emplace_back(memory);
  }

  Operand prepareOperand(dnnl_primitive_desc_t descriptor, int role, const StridedView &view,
                         bool isResult) {
    dnnl_memory_desc_t ours = describe(view, false);
    const dnnl_memory_desc_t *theirs =
        DNNL(primitive_desc_query_md)(descriptor, dnnl_query_exec_arg_md, role);
    Operand operand{.role = role, .ours = makeMemory(ours), .theirs = nullptr};
    if (DNNL(memory_desc_equal)(&ours, theirs)) {
      operand.theirs = operand.ours;
      return operand;
    }
    dnnl_primitive_desc_t reorder = nullptr;
    check(DNNL(reorder_primitive_desc_create)(&reorder, isResult ? theirs : &ours, engine,
                                              isResult ? &ours : theirs, engine, nullptr));
    operand.theirs = makeMemory(*theirs);
    operand.reorder = makePrimitive(descriptors.emplace_back(reorder));
    operand.bytes = DNNL(memory_desc_get_size)(theirs);
    return operand;
  }

  std::optional<Prepared> prepare(const Convolution &convolution) {
    Unknown unknown = convolution.unknown;
    dnnl_primitive_desc_t descriptor = describe(convolution, unknown);
    const char *kernel = "";
    if (descriptor)
      check(DNNL(primitive_desc_query)(descriptor, dnnl_query_impl_info_str, 0,
                                       static_cast<void *>(&kernel)));
    if (!descriptor || llvm::StringRef(kernel).contains("ref"))
      return std::nullopt;
    auto operand = [&](Unknown which, const Tensor &tensor, int role) {
      return prepareOperand(descriptor, role, inLibraryOrder(tensor, which == Unknown::Filter),
                            which == unknown);
    };
    return Prepared{
        makePrimitive(descriptor),
        {operand(Unknown::Output, convolution.output,
                 unknown == Unknown::Output ? DNNL_ARG_DST : DNNL_ARG_DIFF_DST),
         operand(Unknown::Input, convolution.input,
                 unknown == Unknown::Input ? DNNL_ARG_DIFF_SRC : DNNL_ARG_SRC),
         operand(Unknown::Filter, convolution.filter,
                 unknown == Unknown::Filter ? DNNL_ARG_DIFF_WEIGHTS : DNNL_ARG_WEIGHTS)}};
  }

  void execute(dnnl_primitive_t primitive, llvm::ArrayRef<dnnl_exec_arg_t> arguments) {
    check(DNNL(primitive_execute)(primitive, stream, arguments.size(), arguments.data()));
    check(DNNL(stream_wait)(stream));
  }

  void execute(const Prepared &work, const Convolution &convolution) {
    const Operand &result = work.operands[static_cast<int>(convolution.unknown)];
    llvm::SmallVector<Tensor, 3> scratch;
    llvm::SmallVector<dnnl_exec_arg_t, 3> arguments;
    for (auto [operand, tensor] :
         llvm::zip(work.operands,
                   std::array{&convolution.output, &convolution.input, &convolution.filter})) {
      char *data = tensor->buffer().onHost(&operand == &result ? Intent::Write : Intent::Read);
      check(DNNL(memory_set_data_handle)(operand.ours, data + (tensor->offset() * sizeof(float))));
      arguments.push_back({operand.role, operand.theirs});
      if (!operand.reorder)
        continue;
      scratch.emplace_back(DType::U8, Shape{operand.bytes});
      check(DNNL(memory_set_data_handle)(operand.theirs, scratch.back().mutableBytes().data()));
      if (&operand != &result)
        execute(operand.reorder, {{DNNL_ARG_FROM, operand.ours}, {DNNL_ARG_TO, operand.theirs}});
    }
    execute(work.primitive, arguments);
    if (result.reorder)
      execute(result.reorder, {{DNNL_ARG_FROM, result.theirs}, {DNNL_ARG_TO, result.ours}});
  }

  void *library;
  llvm::DenseMap<const char *, void *> functions;
  dnnl_engine_t engine = nullptr;
  dnnl_stream_t stream = nullptr;
  std::vector<dnnl_primitive_desc_t> descriptors;
  std::vector<dnnl_primitive_t> primitives;
  std::vector<dnnl_memory_t> memories;
  std::map<Shape, std::optional<Prepared>> prepared;
};

} // namespace

std::unique_ptr<OneDnnConvolutions> loadOneDnnConvolutions(void *library) {
  auto find = [&](const char *name) { return dlsym(library, name); };
  return DNNL(version)()->major == DNNL_VERSION_MAJOR ? std::make_unique<Convolutions>(library)
                                                      : nullptr;
}

} // namespace tftidy::backend

#endif
