#include "backend/ops/Operands.h"
#include "backend/ops/nn/Fusion.h"
#include "backend/ops/nn/Repeats.h"
#include "backend/ops/nn/Windows.h"

namespace tftidy::backend {
namespace {

using Unknown = Convolution::Unknown;

/// The batch of a Conv may have any number of axes. That of any other op has one.
std::optional<Shape> batchOf(const OpKernelContext &op) {
  if (!op.node.is(ops::Conv))
    return std::nullopt;
  std::int64_t axes = op.intAttribute("batch_dims");
  require(axes >= 0 && axes <= op.input(0).rank(), "{0} has no batch of {1} axes", op.input(0),
          axes);
  return op.input(0).shape().before(axes);
}

/// The convolution that an op computes, or of which it computes a gradient.
struct Problem {
  Problem(OpKernelContext &op, Unknown unknown, bool isDepthwise)
      : op(op), machine(op.machine), dtype(computeTypeOf(op.outputType())), batch(batchOf(op)),
        filterShape(unknown == Unknown::Filter ? op.intsInput(1) : op.input(1).shape()),
        format(op, filterShape.rank()), inputShape(findInputShape(unknown)),
        windows(op, format, inputShape, filterShape, op.intsAttribute("strides")) {
    int rank = filterShape.rank();
    std::int64_t channels = inputShape.back();
    std::int64_t perGroup = filterShape[rank - 2];
    std::int64_t outputs = filterShape.back();
    require(rank >= 3 && (isDepthwise ? channels == perGroup
                                      : perGroup > 0 && channels > 0 && channels % perGroup == 0 &&
                                            outputs % (channels / perGroup) == 0),
            "a filter of {0} does not suit {1} channels", filterShape, channels);
    if (batch)
      require(channels / perGroup == op.intAttribute("groups"),
              "its filter makes {0} groups of the channels", channels / perGroup);
    findRepeats(unknown);
    Shape outputShape = windows.outputShape(isDepthwise ? channels * outputs : outputs);

    tensors.unknown = unknown;
    tensors.axes = windows.axes;
    tensors.input = unknown == Unknown::Input ? op.allocate(dtype, inputShape) : images(0);
    tensors.filter = unknown == Unknown::Filter ? op.allocate(dtype, filterShape)
                                                : machine.cast(op.input(1), dtype);
    tensors.output = unknown == Unknown::Output ? op.allocate(dtype, outputShape) : images(2);
    requireShape(tensors.output, outputShape, "the gradient, with its channels last,");
  }

  Shape findInputShape(Unknown unknown) const {
    if (unknown != Unknown::Input)
      return format.channelsLast(withOneBatchAxis(op.input(0)).shape());
    Shape given = op.intsInput(0);
    if (given.rank() != 2 || filterShape.rank() != 4)
      return format.channelsLast(given);
    return Shape{op.input(2).size(0)} + given + Shape{filterShape[2]};
  }

  /// `verify` makes a large batch of a few examples. Work on the others is then left out.
  void findRepeats(Unknown unknown) {
    constexpr double productsWorthSaving = 1 << 30;
    if (machine.hasAccelerator() ||
        static_cast<double>(windows.outputShape(1).count()) * filterShape.count() <
            productsWorthSaving)
      return;
    Tensor examples = withOneBatchAxis(op.input(unknown == Unknown::Input ? 2 : 0));
    if (examples.size(0) == windows.batch)
      repeats = Repeats::find(examples);
    if (repeats)
      inputShape[0] = windows.batch = repeats->distinctCount();
  }

  Tensor withOneBatchAxis(const Tensor &given) const {
    return batch ? given.reshaped(Shape{batch->count()} + given.shape().from(batch->rank()))
                 : given;
  }

  Tensor images(int index) const {
    Tensor given = withOneBatchAxis(op.input(index));
    // The gradient of a filter is linear in that of the output.
    if (repeats)
      given = index == 2 && tensors.unknown == Unknown::Filter
                  ? repeats->sumOfEach(machine, given)
                  : repeats->firstOfEach(machine, given);
    Tensor cast = machine.cast(given, dtype);
    return format.isChannelsFirst ? machine.copyOf(format.channelsLast(cast)) : cast;
  }

  const Tensor &result() const {
    if (tensors.unknown == Unknown::Output)
      return tensors.output;
    return tensors.unknown == Unknown::Input ? tensors.input : tensors.filter;
  }

  void clearResult() const { machine.copy(result(), StridedView::number(dtype, 0)); }

  void setOutput() const {
    Tensor output = result();
    if (format.isChannelsFirst && tensors.unknown != Unknown::Filter) {
      output = op.allocate(dtype, format.inOwnOrder(output.shape()));
      machine.copy(format.channelsLast(output), result());
    }
    if (repeats && tensors.unknown != Unknown::Filter)
      output = repeats->spread(machine, output);
    if (batch)
      output = output.reshaped(*batch + output.shape().from(1));
    finishFusion(op, machine.cast(output, op.outputType()));
  }

  OpKernelContext &op;
  DeviceContext &machine;
  DType dtype;
  std::optional<Shape> batch;
  Shape filterShape;
  ImageFormat format;
  Shape inputShape;
  Windows windows;
  std::optional<Repeats> repeats;
  Convolution tensors;
};

/// Lays out each window as a row of a matrix, for each group, which leaves a matrix product.
void convolveAsProduct(const Problem &problem) {
  DeviceContext &machine = problem.machine;
  const auto &[unknown, input, filter, output, axes] = problem.tensors;
  int last = input.rank() - 1;
  std::int64_t perGroup = filter.size(-2);
  std::int64_t groups = input.size(-1) / perGroup;
  std::int64_t taps = problem.windows.tapCount();
  Shape byGroup = {groups, output.size(-1) / groups};

  Tensor patches = machine.filled(
      problem.dtype, Shape{groups} + output.shape().before(last) + Shape{taps, perGroup}, 0);
  auto forEachPatch = [&](auto visit) {
    Shape groupsLate =
        Shape(llvm::to_vector(llvm::seq<std::int64_t>(1, last + 1))) + Shape{0, last + 1};
    problem.windows.forEachTap([&](const Tap &tap) {
      visit(tap.ofOutput(StridedView(patches).select(-2, tap.number).transposed(groupsLate)),
            tap.ofInput(StridedView(input).split(last, {groups, perGroup})));
    });
  };
  StridedView rows =
      patches.reshaped({groups, output.shape().before(last).count(), taps * perGroup});
  auto grouped = [&](const Tensor &tensor) {
    return StridedView(asMatrix(tensor, tensor.rank() - 1)).split(1, byGroup).transposed({1, 0, 2});
  };
  auto multiplyInto = [&](const StridedView &target, const StridedView &left,
                          const StridedView &right) {
    Tensor product = machine.allocate(problem.dtype, target.sizes);
    machine.multiply({left, right, product});
    machine.copy(target, product);
  };

  if (unknown == Unknown::Input) {
    machine.multiply({grouped(output), grouped(filter).transposed({0, 2, 1}), rows});
    problem.clearResult();
    return forEachPatch([&](const StridedView &patch, const StridedView &image) {
      machine.accumulate(Reducer::Sum, Formula::identity(), patch, image);
    });
  }
  forEachPatch(
      [&](const StridedView &patch, const StridedView &image) { machine.copy(patch, image); });
  if (unknown == Unknown::Output)
    multiplyInto(grouped(output), rows, grouped(filter));
  else
    multiplyInto(grouped(filter), rows.transposed({0, 2, 1}), grouped(output));
}

template <Unknown Wanted>
void convolve(OpKernelContext &op) {
  Problem problem(op, Wanted, /*isDepthwise=*/false);
  const Convolution &tensors = problem.tensors;
  if (tensors.input.count() == 0 || tensors.filter.count() == 0 || tensors.output.count() == 0)
    problem.clearResult();
  else if (!op.machine.convolve(tensors))
    convolveAsProduct(problem);
  problem.setOutput();
}

template <Unknown Wanted>
void convolveDepthwise(OpKernelContext &op) {
  Problem problem(op, Wanted, /*isDepthwise=*/true);
  const Convolution &tensors = problem.tensors;
  Shape channels = problem.filterShape.from(problem.filterShape.rank() - 2);
  problem.clearResult();
  problem.windows.forEachTap([&](const Tap &tap) {
    // In the order of `Unknown`.
    llvm::SmallVector<StridedView, 3> views = {
        tap.ofOutput(StridedView(tensors.output).split(-1, channels)),
        tap.ofInput(StridedView(tensors.input).withAxis(-1)),
        tensors.filter.reshaped(Shape{problem.windows.tapCount()} + channels).row(tap.number)};
    std::swap(views[static_cast<int>(Wanted)], views.back());
    op.machine.accumulate(
        Reducer::Sum, [](Scalar a, Scalar b) { return a * b; }, {views[0], views[1]}, views[2]);
  });
  problem.setOutput();
}

} // namespace

void addConvolutionOps(OpLibrary &ops) {
  ops.add("Conv Conv2D Conv3D _FusedConv2D", convolve<Unknown::Output>);
  ops.add("Conv2DBackpropInput Conv3DBackpropInputV2", convolve<Unknown::Input>);
  ops.add("Conv2DBackpropFilter Conv3DBackpropFilterV2", convolve<Unknown::Filter>);
  ops.add("DepthwiseConv2dNative", convolveDepthwise<Unknown::Output>);
  ops.add("DepthwiseConv2dNativeBackpropInput", convolveDepthwise<Unknown::Input>);
  ops.add("DepthwiseConv2dNativeBackpropFilter", convolveDepthwise<Unknown::Filter>);
}

} // namespace tftidy::backend
