#include "backend/executor/DeviceContext.h"

#include "backend/executor/HostCopy.h"

namespace tftidy::backend {
namespace {

/// Integers, this few, that the host already has: shapes, counters and conditions.
bool isBookkeeping(const Launch &launch) {
  constexpr std::int64_t few = 32;
  return launch.sizes.count() <= few && llvm::none_of(launch.operands, [](const StridedView &view) {
           return isFloat(view.dtype) || (view.buffer && view.buffer->isOnlyOnDevice());
         });
}

/// The same bytes as unsigned integers, so that one kernel copies every dtype of a width.
StridedView asBits(StridedView view) {
  if (view.dtype != DType::C128) {
    view.dtype = unsignedOfWidth(widthOf(view.dtype));
    return view;
  }
  view.dtype = DType::U64;
  view.offset *= 2;
  for (std::int64_t &stride : view.strides)
    stride *= 2;
  if (view.indexStride)
    *view.indexStride *= 2;
  view.sizes.push_back(2);
  view.strides.push_back(1);
  return view;
}

} // namespace

DeviceContext::DeviceContext(std::unique_ptr<Device> host, std::unique_ptr<Device> accelerator,
                             std::uint64_t memoryLimit)
    : host(std::move(host)), accelerator(std::move(accelerator)), mostBytes(memoryLimit) {}

Tensor DeviceContext::allocate(DType dtype, Shape shape) const {
  std::uint64_t width = widthOf(dtype);
  if (shape.count() * (width == 0 ? sizeof(std::string) : width) > mostBytes)
    failMachine("a tensor of {0}{1} would pass the limit of {2} MB; see --memory-limit", dtype,
                shape, mostBytes >> 20);
  return {dtype, std::move(shape)};
}

Tensor DeviceContext::filled(DType dtype, const Shape &shape, double number) {
  Tensor tensor = allocate(dtype, shape);
  if (isReal(dtype))
    copy(tensor, StridedView::number(dtype, number));
  else if (widthOf(dtype) != 0 && number == 0)
    copy(asBits(tensor), StridedView::bits(DType::U64, 0));
  else if (isComplex(dtype))
    map(Formula::identity(), StridedView::number(dtype, number), {tensor});
  else if (number != 0)
    unsupported("there is no arithmetic on {0}", dtype);
  return tensor;
}

Tensor DeviceContext::copyOf(const StridedView &view) {
  Tensor tensor = allocate(view.dtype, view.sizes);
  copy(tensor, view);
  return tensor;
}

Tensor DeviceContext::cast(const Tensor &tensor, DType dtype) {
  return tensor.dtype() == dtype ? tensor : compute(dtype, Formula::identity(), {tensor});
}

void DeviceContext::map(Formula formula, llvm::ArrayRef<StridedView> inputs,
                        llvm::ArrayRef<StridedView> outputs) {
  run({formula, Reducer::None, inputs, outputs});
}

Tensor DeviceContext::compute(DType dtype, Formula formula, llvm::ArrayRef<StridedView> inputs) {
  Shape shape;
  for (const StridedView &input : inputs)
    if (input.sizes != shape)
      shape = broadcastShapes(shape, input.sizes);
  Tensor result = allocate(dtype, std::move(shape));
  map(formula, inputs, {result});
  return result;
}

void DeviceContext::mapIndexed(Formula formula, const StridedView &indices,
                               llvm::ArrayRef<StridedView> inputs,
                               llvm::ArrayRef<StridedView> outputs) {
  run({formula, Reducer::None, inputs, outputs, &indices});
}

void DeviceContext::accumulate(Reducer reducer, Formula formula, llvm::ArrayRef<StridedView> inputs,
                               const StridedView &total) {
  auto holdsComplex = [](const StridedView &view) { return isComplex(view.dtype); };
  if (holdsComplex(total) || llvm::any_of(inputs, holdsComplex))
    return accumulateComplex(reducer, formula, inputs, total);
  run({formula, reducer, inputs, total});
}

/// Devices reduce only real numbers, so the terms are computed first.
void DeviceContext::accumulateComplex(Reducer reducer, Formula formula,
                                      llvm::ArrayRef<StridedView> inputs,
                                      const StridedView &total) {
  StridedView terms = compute(total.dtype, formula, inputs);
  if (!isComplex(total.dtype))
    return accumulate(reducer, Formula::identity(), terms, total);
  if (reducer == Reducer::Product)
    return map([](Scalar term, Scalar product) { return product * term; }, terms, total);
  require(reducer == Reducer::Sum, "complex numbers have no order");
  for (int index : {0, 1})
    accumulate(reducer, Formula::identity(), terms.part(index), total.part(index));
}

Tensor DeviceContext::reduce(DType dtype, const Shape &shape, Reducer reducer, Formula formula,
                             llvm::ArrayRef<StridedView> inputs) {
  Tensor total = filled(computeTypeOf(dtype), shape, neutralOf(reducer, dtype));
  accumulate(reducer, formula, inputs, total);
  return cast(total, dtype);
}

void DeviceContext::copy(const StridedView &to, const StridedView &from,
                         const StridedView *indices) {
  require(to.dtype == from.dtype, "{0} cannot be put among {1}", from.dtype, to.dtype);
  if (to.buffer == from.buffer) {
    // An indexed view has no elements of its own to copy, but no op reads one into its own buffer.
    Tensor apart = copyOf(from);
    return copy(to, apart, indices);
  }
  bool isPlain = widthOf(to.dtype) != 0;
  if (to.dtype == DType::C128) {
    std::optional<StridedView> halves =
        indices ? std::optional(indices->withAxis(-1)) : std::nullopt;
    return copy(asBits(to), asBits(from), halves ? &*halves : nullptr);
  }

  Launch launch(Formula::identity(), Reducer::None, from, to, indices);
  if (launch.sizes.count() == 0)
    return;
  bool staysOnHost = !accelerator || isBookkeeping(launch);
  if (!isPlain || (staysOnHost && suitsHostCopy(launch)))
    return copyOnHost(launch);
  for (StridedView *view : {&launch.operands.front(), &launch.operands.back()})
    *view = asBits(*view);
  dispatch(launch, staysOnHost);
}

void DeviceContext::run(Launch launch) {
  if (launch.sizes.count() == 0)
    return;
  // Kernels may assume that nothing else points at what they write.
  llvm::MutableArrayRef<StridedView> operands = launch.operands;
  for (StridedView &input : operands.take_front(launch.inputCount))
    for (const StridedView &output : operands.drop_front(launch.firstOutput()))
      if (input.buffer == output.buffer)
        input = copyOf(input);
  launch.splitComplexOperands();
  dispatch(launch, !accelerator || isBookkeeping(launch));
}

void DeviceContext::dispatch(Launch &launch, bool staysOnHost) {
  launch.name = opName;
  if (onLaunch)
    onLaunch(launch);
  if (!staysOnHost) {
    if (accelerator->run(launch)) {
      hasUsedAccelerator = true;
      return;
    }
    if (!llvm::is_contained(counts.declined, opName))
      counts.declined.push_back(opName.str());
  }
  host->run(launch);
}

void DeviceContext::multiply(const MatrixProduct &product) {
  const auto &[left, right, result] = product;
  if (result.sizes.count() == 0)
    return;
  if (isComplex(result.dtype))
    return multiplyComplex(product);
  if (left.sizes[2] > 0 && (accelerator ? accelerator : host)->multiply(product)) {
    hasUsedAccelerator |= hasAccelerator();
    return;
  }
  Tensor sum =
      reduce(result.dtype, result.sizes.before(2) + Shape{1, result.sizes[2]}, Reducer::Sum,
             [](Scalar a, Scalar b) { return a * b; }, {left.withAxis(3), right.withAxis(1)});
  copy(result, sum.reshaped(result.sizes));
}

void DeviceContext::multiplyComplex(const MatrixProduct &product) {
  llvm::SmallVector<StridedView, 4> products;
  Tensor rights[] = {copyOf(product.right.part(0)), copyOf(product.right.part(1))};
  for (int index : {0, 1}) {
    Tensor left = copyOf(product.left.part(index));
    for (const Tensor &right : rights)
      multiply({left, right, products.emplace_back(allocate(left.dtype(), product.result.sizes))});
  }
  map([](Scalar ac, Scalar ad, Scalar bc, Scalar bd) { return Scalar::complex(ac - bd, ad + bc); },
      products, product.result);
}

bool DeviceContext::convolve(const Convolution &convolution) {
  bool isDone = (accelerator ? accelerator : host)->convolve(convolution);
  hasUsedAccelerator |= isDone && accelerator;
  return isDone;
}

void DeviceContext::beginOp(llvm::StringRef name) {
  opName = name;
  hasUsedAccelerator = false;
}

void DeviceContext::endOp() {
  ++(std::exchange(hasUsedAccelerator, false) ? counts.onAccelerator : counts.onHost);
}

} // namespace tftidy::backend
