// Plain and strided slices. The latter follow `ValidateStridedSliceOp` in util/strided_slice_op.cc.
#include "ops/shapes/Common.h"

#include "llvm/ADT/bit.h"

#include <algorithm>

namespace tftidy::ops {
namespace {

void inferSlice(InferenceContext &c) {
  Dim rank = match(c, "* [n] [n] ->").size('n');
  Dims input = rank.isKnown() ? c.withRank(c.input(0), rank.size) : c.input(0);
  Dims begins = c.value(1);
  Dims sizes = c.value(2);
  if (!sizes.hasRank()) {
    Dims known = c.shapeFrom(2);
    return c.setOutput(0, known.hasRank() ? known : Dims::ofRank(input.rank()));
  }
  for (int axis = 0; axis < sizes.rank(); ++axis) {
    if (sizes[axis].isBelow(-1))
      c.invalid("needs sizes of -1 or more, but gets {}", {sizes[axis]});
    // The importer compares neither end with the input's size.
    if (c.mayExceedImporter() && (input[axis] - begins[axis] - sizes[axis]).isBelow(0))
      c.mismatch("cannot take {} elements from {} on out of {}",
                 {sizes[axis], begins[axis], input[axis]});
    if (sizes[axis].is(-1))
      sizes.set(axis, c.subtract(input[axis], c.nonNegative(begins[axis])));
  }
  c.setOutput(0, sizes);
  if (input.rank() == 1 && begins[0].isAbove(-1) && (begins[0] + sizes[0]).isKnown())
    c.setValue(0, c.value(0).slice(begins[0].size, (begins[0] + sizes[0]).size));
}

/// What one entry of a strided slice takes of an axis.
struct AxisSlice {
  Dim begin;
  Dim end;
  Dim stride = 1;
  bool opensBegin = true;
  bool opensEnd = true;

  /// The first index, and the count.
  std::pair<Dim, Dim> rangeIn(Dim size) const {
    if (!stride.isKnown() || (opensBegin && opensEnd && (stride.is(1) || stride.is(-1))))
      return {stride.is(1) ? 0 : size - 1, stride.isKnown() ? size : Dim()};
    if (!size.isKnown() || (!opensBegin && !begin.isKnown()) || (!opensEnd && !end.isKnown()))
      return {};
    bool isForward = stride.size > 0;
    std::int64_t low = isForward ? 0 : -1;
    std::int64_t high = size.size + low;
    auto place = [&](Dim index) {
      return std::clamp(index.size < 0 ? index.size + size.size : index.size, low, high);
    };
    std::int64_t first = opensBegin ? (isForward ? low : high) : place(begin);
    std::int64_t last = opensEnd ? (isForward ? high : low) : place(end);
    std::int64_t span = isForward ? last - first : first - last;
    return {first, size.derive(span <= 0 ? 0 : 1 + ((span - 1) / std::abs(stride.size)))};
  }
};

class StridedSlicer {
public:
  explicit StridedSlicer(InferenceContext &c)
      : c(c), begins(c.value(1)), ends(c.value(2)), strides(c.value(3)),
        beginMask(c.integer("begin_mask")), endMask(c.integer("end_mask")),
        ellipsisMask(c.integer("ellipsis_mask")), newAxisMask(c.integer("new_axis_mask")),
        shrinkMask(c.integer("shrink_axis_mask")) {
    // The importer uses the two ends only if it knows both.
    if (!c.mayExceedImporter() && !(begins.hasRank() && ends.hasRank()))
      begins = ends = {};
  }

  Dims shapeOf(const Dims &input) {
    Dim count = match(c, "* [n] [n] [n] ->").size('n');
    if (!input.hasRank() || !count.isKnown() || !strides.hasRank())
      return {};
    if (count.size >= std::numeric_limits<std::uint32_t>::digits)
      return c.invalid("takes at most 31 entries, but gets {}", {count}), Dims();
    if (llvm::popcount(ellipsisMask) > 1)
      return c.invalid("has more than one ellipsis"), Dims();

    int indexed = 0;
    for (int k = 0; k < count.size; ++k)
      indexed += bit(ellipsisMask | newAxisMask, k) ? 0 : 1;
    if (indexed > input.rank())
      return c.mismatch("has indices for {} axes, but slices {}", {indexed, input}), Dims();

    Dims result = Dims::scalar();
    int axis = 0;
    for (int k = 0; k < count.size; ++k) {
      if (bit(ellipsisMask, k)) {
        result.append(input.slice(axis, axis + input.rank() - indexed));
        axis += input.rank() - indexed;
      } else if (bit(newAxisMask, k)) {
        result.append(1);
      } else if (strides[k].is(0)) {
        return c.invalid("has a stride of {}", {strides[k]}), Dims();
      } else if (bit(shrinkMask, k)) {
        checkIndex(k, input[axis++]);
      } else {
        result.append(entry(k).rangeIn(input[axis++]).second);
      }
    }
    return result + input.from(axis);
  }

  /// For a slice of a vector.
  void fold() {
    Dims elements = c.partialValue(0);
    if (!elements.hasRank() || c.input(0).rank() != 1 || strides.rank() != 1 || strides[0].is(0) ||
        bit(ellipsisMask | newAxisMask, 0))
      return;
    if (bit(shrinkMask, 0)) {
      bool isOfShape = c.useOfValue(0) == ValueUse::ShapeOp && beginMask == 0 && endMask == 0;
      if (begins[0].isKnown() && !bit(beginMask, 0))
        c.setValue(0, {elements[begins[0].size]}, isOfShape ? ValueUse::Fold : ValueUse::None);
      return;
    }
    auto [first, count] = entry(0).rangeIn(elements.rank());
    Dims picked = Dims::ofRank(count.size);
    for (int k = 0; k < picked.rank(); ++k)
      picked.set(k, elements[(first + (strides[0] * k)).size]);
    c.setValue(0, picked, ValueUse::AsShape);
  }

private:
  static bool bit(std::uint32_t mask, int k) { return ((mask >> k) & 1U) != 0; }

  AxisSlice entry(int k) const {
    return {begins[k], ends[k], strides[k], bit(beginMask, k), bit(endMask, k)};
  }

  void checkIndex(int k, Dim size) {
    if (strides[k].isBelow(0) && size.isKnown())
      c.invalid("picks one element with a stride of {}", {strides[k]});
    if (size.isKnown() && (begins[k].isAbove(size.size - 1) || begins[k].isBelow(-size.size)))
      c.mismatch("picks element {} out of {}", {begins[k], size});
  }

  InferenceContext &c;
  Dims begins;
  Dims ends;
  Dims strides;
  std::uint32_t beginMask;
  std::uint32_t endMask;
  std::uint32_t ellipsisMask;
  std::uint32_t newAxisMask;
  std::uint32_t shrinkMask;
};

void inferStridedSlice(InferenceContext &c) {
  StridedSlicer slicer(c);
  c.setOutput(0, slicer.shapeOf(c.input(0)));
  c.forwardContents(0, 0);
  slicer.fold();
}

} // namespace

void defineSliceShapes(SchemaTable &table) {
  table.infer({Slice}, inferSlice);
  table.infer({StridedSlice}, inferStridedSlice);
  table.infer({StridedSliceGrad}, "<S> -> S");
  table.infer({StridedSliceAssign, TensorStridedSliceUpdate}, inferUnchanged);
  table.infer({ResourceStridedSliceAssign}, "->");
}

} // namespace tftidy::ops
