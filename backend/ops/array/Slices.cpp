// Ops that cut tensors apart, and join them.
#include "backend/ops/Operands.h"

namespace tftidy::backend {
namespace {

/// `part` of `whole`. As in TensorFlow, it shares the buffer if it is all of it, or if it is whole
/// rows and those are aligned in memory: a write to a ref variable then shows in it.
Tensor extract(DeviceContext &machine, const Tensor &whole, const StridedView &part) {
  constexpr std::int64_t alignment = 64;
  StridedView all = whole;
  if (part.sizes == all.sizes && part.strides == all.strides)
    return whole;
  bool isRows = part.strides == all.strides && part.sizes.from(1) == all.sizes.from(1) &&
                part.sizes.count() > 0 && widthOf(whole.dtype()) != 0;
  std::int64_t skipped = part.offset - all.offset;
  if (isRows && (whole.rank() == 1 ? skipped | part.sizes[0] : all.strides[0]) *
                        widthOf(whole.dtype()) % alignment ==
                    0)
    return whole.rows(skipped / all.strides[0], part.sizes[0]);
  return machine.copyOf(part);
}

void slice(OpKernelContext &op) {
  const Tensor &input = op.input(0);
  Shape begin = op.intsInput(1);
  Shape sizes = op.intsInput(2);
  require(begin.rank() == input.rank() && sizes.rank() == input.rank(),
          "it needs a start and a size for each axis of {0}", input);
  StridedView part = input;
  for (int axis = 0; axis < input.rank(); ++axis) {
    requireIndex(begin[axis], input.size(axis) + 1);
    part = part.slice(axis, begin[axis],
                      sizes[axis] == -1 ? input.size(axis) - begin[axis] : sizes[axis]);
  }
  op.setOutput(extract(op.machine, input, part));
}

/// What inputs 1 to 3 and the masks of a StridedSlice select. `part` keeps the rank of the tensor.
struct StridedSlice {
  StridedSlice(const OpKernelContext &op, const Tensor &tensor) : part(tensor) {
    Shape begin = op.intsInput(1);
    Shape end = op.intsInput(2);
    Shape steps = op.intsInput(3);
    int entries = begin.rank();
    require(end.rank() == entries && steps.rank() == entries && entries < 32,
            "its starts, ends and steps differ in number");
    auto maskOf = [&](const char *key) {
      return static_cast<std::uint32_t>(op.intAttribute(key)) & ((1U << entries) - 1);
    };
    std::uint32_t ellipsis = maskOf("ellipsis_mask");
    std::uint32_t newAxes = maskOf("new_axis_mask") & ~ellipsis;
    std::uint32_t dropped = maskOf("shrink_axis_mask");
    std::uint32_t openBegin = maskOf("begin_mask");
    std::uint32_t openEnd = maskOf("end_mask");
    int skipped = tensor.rank() - (entries - std::popcount(ellipsis | newAxes));
    require(std::popcount(ellipsis) <= 1 && skipped >= 0, "it names too many axes of {0}", tensor);

    for (int entry = 0; entry < entries; ++entry) {
      std::uint32_t bit = 1U << entry;
      if (ellipsis & bit) {
        keep(skipped);
      } else if (newAxes & bit) {
        shape.push_back(1);
      } else if (dropped & bit) {
        std::int64_t index = begin[entry] + (begin[entry] < 0 ? part.sizes[axis] : 0);
        requireIndex(index, part.sizes[axis]);
        part = part.slice(axis++, index, 1);
      } else {
        takeRange(openBegin & bit ? std::nullopt : std::optional(begin[entry]),
                  openEnd & bit ? std::nullopt : std::optional(end[entry]), steps[entry]);
      }
    }
    keep(tensor.rank() - axis);
  }

  void keep(int axes) {
    for (int k = 0; k < axes; ++k)
      shape.push_back(part.sizes[axis++]);
  }

  void takeRange(std::optional<std::int64_t> begin, std::optional<std::int64_t> end,
                 std::int64_t step) {
    require(step != 0, "a step cannot be 0");
    std::int64_t size = part.sizes[axis];
    step = std::clamp(step, -size - 1, size + 1);
    std::int64_t low = step > 0 ? 0 : -1;
    std::int64_t high = low + size;
    auto resolve = [&](std::optional<std::int64_t> index, std::int64_t open) {
      return index ? std::clamp(*index < 0 ? *index + size : *index, low, high) : open;
    };
    std::int64_t first = resolve(begin, step > 0 ? low : high);
    std::int64_t last = resolve(end, step > 0 ? high : low);
    shape.push_back(std::max<std::int64_t>(0, llvm::divideCeilSigned(last - first, step)));
    part = part.slice(axis++, first, shape.back(), step);
  }

  /// Copies `value`, which broadcasts to `shape`, into the part.
  void assign(DeviceContext &machine, const Tensor &value) const {
    Tensor full =
        value.shape() == shape ? value : machine.copyOf(StridedView(value).broadcastTo(shape));
    machine.copy(part, full.reshaped(part.sizes));
  }

  StridedView part;
  Shape shape;
  int axis = 0;
};

void concatenate(OpKernelContext &op, llvm::ArrayRef<Tensor> parts, std::int64_t givenAxis) {
  require(!parts.empty(), "it has nothing to join");
  int axis = normalizeAxis(givenAxis, parts.front().rank());
  Shape shape = parts.front().shape().with(axis, 0);
  for (const Tensor &part : parts) {
    requireShape(part, shape.with(axis, -1), "each part");
    shape[axis] += part.size(axis);
  }
  StridedView result = op.allocateOutput(0, shape);
  std::int64_t next = 0;
  for (const Tensor &part : parts) {
    op.machine.copy(result.slice(axis, next, part.size(axis)), part);
    next += part.size(axis);
  }
}

void pack(OpKernelContext &op) {
  Shape shape = op.input(0).shape();
  int axis = normalizeAxis(op.intAttribute("axis"), shape.rank() + 1);
  std::vector<Tensor> parts = op.inputs();
  for (Tensor &part : parts) {
    requireShape(part, shape, "each part");
    part = part.reshaped(shape.before(axis) + Shape{1} + shape.from(axis));
  }
  if (parts.size() == 1)
    op.setOutput(parts.front());
  else
    concatenate(op, parts, axis);
}

void split(OpKernelContext &op, const Tensor &whole, int axis, const Shape &sizes,
           bool dropsAxis = false) {
  require(sizes.rank() == op.outputCount() && llvm::sum_of(sizes) == whole.size(axis),
          "axis {0} of {1} does not split into {2}", axis, whole,
          pluralize(op.outputCount(), "part"));
  std::int64_t next = 0;
  for (auto [index, size] : llvm::enumerate(sizes)) {
    Tensor part = extract(op.machine, whole, StridedView(whole).slice(axis, next, size));
    op.setOutput(index, dropsAxis ? part.reshaped(part.shape().without(axis)) : part);
    next += size;
  }
}

void splitEvenly(OpKernelContext &op) {
  const Tensor &whole = op.input(1);
  int axis = normalizeAxis(op.intInput(0), whole.rank());
  split(op, whole, axis, Shape(op.outputCount(), whole.size(axis) / std::max(op.outputCount(), 1)));
}

void splitBySizes(OpKernelContext &op) {
  const Tensor &whole = op.input(0);
  int axis = normalizeAxis(op.intInput(2), whole.rank());
  Shape sizes = op.intsInput(1);
  if (auto *rest = llvm::find(sizes, -1); rest != sizes.end())
    *rest = whole.size(axis) - (llvm::sum_of(sizes) + 1);
  split(op, whole, axis, sizes);
}

} // namespace

void addSliceOps(OpLibrary &ops) {
  ops.add("Slice", slice);
  ops.add("StridedSlice", [](OpKernelContext &op) {
    StridedSlice selected(op, op.input(0));
    op.setOutput(extract(op.machine, op.input(0), selected.part).reshaped(selected.shape));
  });
  ops.add("StridedSliceGrad", [](OpKernelContext &op) {
    Tensor result = op.machine.filled(op.outputType(), op.intsInput(0), 0);
    StridedSlice(op, result).assign(op.machine, op.input(4));
    op.setOutput(result);
  });
  ops.add("TensorStridedSliceUpdate", [](OpKernelContext &op) {
    Tensor result = op.machine.copyOf(op.input(0));
    StridedSlice(op, result).assign(op.machine, op.input(4));
    op.setOutput(result);
  });
  ops.add("StridedSliceAssign ResourceStridedSliceAssign", [](OpKernelContext &op) {
    StridedSlice(op, op.variable(0).beginUpdate(op.machine)).assign(op.machine, op.input(4));
    op.forwardRef();
  });

  ops.add("Concat", [](OpKernelContext &op) { concatenate(op, op.inputs(1), op.intInput(0)); });
  ops.add("ConcatV2", [](OpKernelContext &op) {
    int last = op.inputCount() - 1;
    concatenate(op, op.inputs(0, last), op.intInput(last));
  });
  ops.add("Pack", pack);
  ops.add("Split", splitEvenly);
  ops.add("SplitV", splitBySizes);
  ops.add("Unpack", [](OpKernelContext &op) {
    split(op, op.input(0), normalizeAxis(op.intAttribute("axis"), op.input(0).rank()),
          Shape(op.outputCount(), 1), /*dropsAxis=*/true);
  });
  ops.add("ParallelConcat", [](OpKernelContext &op) { concatenate(op, op.inputs(), 0); });
}

} // namespace tftidy::backend
