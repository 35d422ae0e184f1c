// Discrete Fourier transforms of any length, in complex128. Each stage is a formula over views, so
// they run on any device. Only the roots of unity come from the host.

#include "backend/ops/Operands.h"

#include <cmath>
#include <numbers>

namespace tftidy::backend {
namespace {

using S = Scalar;

constexpr auto times = [](S a, S b) { return a * b; };
/// A stage takes as many passes as its radix. Beyond this, a convolution is cheaper.
constexpr std::int64_t largestRadix = 31;

/// Element k is exp(-2 pi i * turns(k) / period).
Tensor rootsOfUnity(DeviceContext &machine, std::int64_t count, std::int64_t period,
                    llvm::function_ref<__int128(std::int64_t)> turns) {
  Tensor roots = machine.allocate(DType::C128, {count});
  std::vector<double> parts;
  for (std::int64_t k = 0; k < count; ++k) {
    double angle = -2 * std::numbers::pi * static_cast<double>(turns(k) % period) / period;
    parts.insert(parts.end(), {std::cos(angle), std::sin(angle)});
  }
  roots.bitcast(DType::F64, {2 * count}).setNumbers(parts);
  return roots;
}

Tensor transformRows(DeviceContext &machine, const Tensor &rows);

Tensor invertRows(DeviceContext &machine, const Tensor &rows) {
  return machine.compute(DType::C128, [](S z, S length) { return conj(z) / length; },
                         {transformRows(machine, conjugate(machine, rows)),
                          StridedView::number(DType::F64, rows.size(1))});
}

/// Bluestein's algorithm: the transform is a convolution with a chirp, which may be padded.
Tensor transformByChirp(DeviceContext &machine, const Tensor &rows) {
  std::int64_t length = rows.size(1);
  auto padded = static_cast<std::int64_t>(llvm::PowerOf2Ceil(2 * length));
  Tensor chirp = rootsOfUnity(machine, length, 2 * length, [](__int128 k) { return k * k; });
  Tensor signal = machine.filled(DType::C128, {rows.size(0), padded}, 0);
  machine.map(times, {rows, chirp}, StridedView(signal).slice(1, 0, length));
  Tensor filter = machine.filled(DType::C128, {1, padded}, 0);
  StridedView taps = conjugate(machine, chirp);
  machine.copy(StridedView(filter).slice(1, 0, length), taps);
  machine.copy(StridedView(filter).slice(1, padded - 1, length - 1, -1),
               taps.slice(0, 1, length - 1));
  StridedView convolved = invertRows(
      machine, machine.compute(DType::C128, times,
                               {transformRows(machine, signal), transformRows(machine, filter)}));
  return machine.compute(DType::C128, times, {convolved.slice(1, 0, length), chirp});
}

/// Cooley and Tukey's algorithm, which splits off the least factor of the length.
Tensor transformRows(DeviceContext &machine, const Tensor &rows) {
  std::int64_t batch = rows.size(0);
  std::int64_t length = rows.size(1);
  if (length == 1)
    return rows;
  std::int64_t radix = 2;
  while (radix <= largestRadix && length % radix != 0)
    ++radix;
  if (radix > largestRadix)
    return transformByChirp(machine, rows);

  std::int64_t rest = length / radix;
  Tensor phases = machine.copyOf(StridedView(rows).split(1, {rest, radix}).transposed({0, 2, 1}));
  StridedView parts =
      transformRows(machine, phases.reshaped({batch * radix, rest})).reshaped({batch, radix, rest});
  Tensor sums = machine.copyOf(parts.slice(1, 0, 1).broadcastTo(phases.shape()));
  for (std::int64_t phase = 1; phase < radix; ++phase) {
    Tensor roots = rootsOfUnity(machine, length, length, [&](__int128 k) { return k * phase; });
    machine.map([](S z, S root, S sum) { return sum + (z * root); },
                {parts.slice(1, phase, 1), roots.reshaped({radix, rest})}, {sums});
  }
  return sums.reshaped(rows.shape());
}

Tensor transformAxis(DeviceContext &machine, const Tensor &tensor, int axis, bool isInverse) {
  if (tensor.count() == 0)
    return tensor;
  Shape order(llvm::to_vector(llvm::seq<std::int64_t>(tensor.rank())));
  std::swap(order[axis], order.back());
  Tensor turned = machine.copyOf(StridedView(tensor).transposed(order));
  Tensor rows = asMatrix(turned, tensor.rank() - 1);
  rows = isInverse ? invertRows(machine, rows) : transformRows(machine, rows);
  return machine.copyOf(StridedView(rows.reshaped(turned.shape())).transposed(order));
}

/// The first of the last `axes` axes of input 0.
int firstAxisOf(const OpKernelContext &op, int axes) {
  require(op.input(0).rank() >= axes, "{0} has fewer than {1} axes", op.input(0), axes);
  return op.input(0).rank() - axes;
}

void transformComplex(OpKernelContext &op, int axes, bool isInverse) {
  Tensor values = op.machine.cast(op.input(0), DType::C128);
  for (int axis = firstAxisOf(op, axes); axis < values.rank(); ++axis)
    values = transformAxis(op.machine, values, axis, isInverse);
  op.setOutput(op.machine.cast(values, op.outputType()));
}

/// Input 0 in complex128, cut to `sizes` on its last axes. An empty axis stands for zeros.
Tensor cutTo(OpKernelContext &op, const Shape &sizes) {
  int first = firstAxisOf(op, sizes.rank());
  StridedView view = op.input(0);
  for (auto [k, size] : llvm::enumerate(sizes))
    require(view.sizes[first + k] >= size || view.sizes[first + k] == 0,
            "{0} is too small for the lengths {1}", op.input(0), op.intsInput(1));
  if (view.sizes.count() == 0)
    return op.machine.filled(DType::C128, view.sizes.before(first) + sizes, 0);
  for (auto [k, size] : llvm::enumerate(sizes))
    view = view.slice(first + k, 0, size);
  return op.machine.compute(DType::C128, Formula::identity(), view);
}

/// The spectrum of real numbers is symmetric, so its last axis has only the first half.
void transformReal(OpKernelContext &op, int axes, bool isInverse) {
  requireShape(op.input(1), {axes}, "the lengths");
  Shape lengths = op.intsInput(1);
  require(*llvm::min_element(lengths) >= 0, "a length is negative");
  std::int64_t length = lengths.back();
  std::int64_t half = length == 0 ? 0 : (length / 2) + 1;
  Tensor values = cutTo(op, isInverse ? lengths.with(axes - 1, half) : lengths);
  int last = values.rank() - 1;
  if (!isInverse)
    values = op.machine.copyOf(
        StridedView(transformAxis(op.machine, values, last, false)).slice(last, 0, half));
  for (int axis = firstAxisOf(op, axes); axis < last; ++axis)
    values = transformAxis(op.machine, values, axis, isInverse);
  if (isInverse) {
    Tensor whole = op.allocate(DType::C128, values.shape().with(last, length));
    op.machine.copy(StridedView(whole).slice(last, 0, half), values);
    op.machine.map([](S z) { return conj(z); }, StridedView(values).slice(last, 1, length - half),
                   StridedView(whole).slice(last, length - 1, length - half, -1));
    values = transformAxis(op.machine, whole, last, true);
  }
  op.setOutput(op.machine.cast(values, op.outputType()));
}

} // namespace

void addFourierOps(OpLibrary &ops) {
  for (int axes : {1, 2, 3})
    for (bool isInverse : {false, true}) {
      std::string suffix = axes == 1 ? "" : formatMessage("{0}D", axes);
      const char *prefix = isInverse ? "I" : "";
      ops.add(formatMessage("{0}FFT{1}", prefix, suffix),
              [=](OpKernelContext &op) { transformComplex(op, axes, isInverse); });
      ops.add(formatMessage("{0}RFFT{1}", prefix, suffix),
              [=](OpKernelContext &op) { transformReal(op, axes, isInverse); });
    }
}

} // namespace tftidy::backend
