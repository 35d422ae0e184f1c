#include "ops/shapes/Dims.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CheckedArithmetic.h"

#include <algorithm>

namespace tftidy {

Dim Dim::derive(std::int64_t number, Dim other) const {
  InputPlace source = from ? from : other.from;
  source.isComputed |= number != (from ? size : other.size);
  return {number, source};
}

static Dim combine(Dim first, Dim second, std::optional<std::int64_t> result) {
  return first.isKnown() && second.isKnown() && result ? first.derive(*result, second) : Dim();
}

Dim operator+(Dim first, Dim second) {
  return combine(first, second, llvm::checkedAdd(first.size, second.size));
}

Dim operator-(Dim first, Dim second) {
  return combine(first, second, llvm::checkedSub(first.size, second.size));
}

Dim operator*(Dim first, Dim second) {
  if (first.is(0) || second.is(1))
    return first;
  if (second.is(0) || first.is(1))
    return second;
  // The larger factor is the likelier to be of interest.
  if (second.size > first.size && second.from)
    std::swap(first, second);
  return combine(first, second, llvm::checkedMul(first.size, second.size));
}

Dim operator/(Dim first, Dim second) {
  return first.isKnown() && !second.is(0) ? combine(first, second, first.size / second.size)
                                          : Dim();
}

Dim min(Dim first, Dim second) {
  if (first.is(0) || second.is(0))
    return 0;
  return first.size <= second.size ? first : second;
}

Dim max(Dim first, Dim second) {
  if (!first.isKnown() || !second.isKnown())
    return {};
  return first.size >= second.size ? first : second;
}

Dims::Dims(PartialShapeRef sizes, InputPlace from) : source(from), ranked(sizes) {
  if (!sizes)
    return;
  dims.reserve(sizes->size());
  for (std::int64_t size : *sizes) {
    from.index = static_cast<std::int16_t>(dims.size());
    dims.emplace_back(size, from);
  }
}

Dims Dims::ofRank(std::int64_t rank, Dim each) {
  Dims shape;
  shape.ranked = rank >= 0 && rank <= highestRank;
  if (shape.ranked)
    shape.dims.assign(rank, each);
  return shape;
}

bool Dims::isFullyDefined() const {
  return ranked && llvm::all_of(dims, [](Dim dim) { return dim.isKnown(); });
}

Dim Dims::elementCount() const {
  if (!ranked)
    return {};
  Dim count = 1;
  for (Dim dim : dims)
    count = count * dim;
  return count;
}

Dim Dims::operator[](std::int64_t axis) const {
  return axis >= -std::ssize(dims) && axis < std::ssize(dims)
             ? dims[axis < 0 ? axis + rank() : axis]
             : Dim();
}

void Dims::set(std::int64_t axis, Dim size) {
  if (axis >= -std::ssize(dims) && axis < std::ssize(dims))
    dims[axis < 0 ? axis + rank() : axis] = size;
}

Dims Dims::with(std::int64_t axis, Dim size) const {
  Dims changed = *this;
  changed.set(axis, size);
  return changed;
}

Dims Dims::slice(std::int64_t begin, std::int64_t end) const {
  Dims part;
  if (!ranked)
    return part;
  auto place = [&](std::int64_t axis) {
    return std::clamp<std::int64_t>(axis < 0 ? axis + rank() : axis, 0, rank());
  };
  part.ranked = true;
  part.source = source;
  part.source.isComputed = true;
  part.dims.assign(dims.begin() + place(begin), dims.begin() + std::max(place(begin), place(end)));
  return part;
}

Dims Dims::without(std::int64_t axis) const {
  return axis == -1 ? before(axis) : before(axis) + from(axis + 1);
}

Dims Dims::inserting(std::int64_t axis, Dim size) const {
  return before(axis) + Dims{size} + from(axis);
}

void Dims::append(Dim size) {
  if (dims.size() >= highestRank)
    *this = Dims();
  if (ranked)
    dims.push_back(size);
}

void Dims::append(const Dims &other) {
  if (!other.ranked || dims.size() + other.dims.size() > highestRank)
    *this = {};
  if (!ranked)
    return;
  dims.append(other.dims);
  source = source ? source : other.source;
  source.isComputed = true;
}

std::string Dims::toString() const {
  if (!ranked)
    return "unknown";
  auto print = [](Dim dim) { return dim.isKnown() ? std::to_string(dim.size) : "?"; };
  return "[" + llvm::join(llvm::map_to_vector(dims, print), ", ") + "]";
}

Dims operator+(Dims first, const Dims &second) {
  first.append(second);
  return first;
}

Dims relax(const Dims &first, const Dims &second) {
  if (first.rank() != second.rank())
    return {};
  Dims either = first;
  for (int axis = 0; axis < first.rank(); ++axis)
    if (!first[axis].is(second[axis].size))
      either.set(axis, {});
  return either;
}

} // namespace tftidy
