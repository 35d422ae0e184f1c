#include "formats/checkpoint/ArraySlice.h"

#include "formats/ReadError.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <algorithm>

namespace tftidy {
namespace {

Extent intersect(Extent a, Extent b) {
  std::int64_t start = std::max(a.start, b.start);
  std::int64_t end = std::min(a.start + a.length, b.start + b.length);
  return {start, std::max<std::int64_t>(end - start, 0)};
}

/// Takes the position of a run of elements in each slice, and its length.
using RunVisitor = llvm::function_ref<void(std::int64_t from, std::int64_t to, std::int64_t count)>;

void forEachSharedRun(llvm::ArrayRef<Extent> source, llvm::ArrayRef<Extent> target,
                      std::int64_t from, std::int64_t to, RunVisitor visit) {
  if (source.empty())
    return visit(from, to, 1);
  Extent shared = intersect(source.front(), target.front());
  from = from * source.front().length + shared.start - source.front().start;
  to = to * target.front().length + shared.start - target.front().start;
  source = source.drop_front();
  target = target.drop_front();
  if (source == target) {
    std::int64_t row = 1;
    for (Extent extent : source)
      row *= extent.length;
    return visit(from * row, to * row, shared.length * row);
  }
  for (std::int64_t i = 0; i < shared.length; ++i)
    forEachSharedRun(source, target, from + i, to + i, visit);
}

} // namespace

llvm::Expected<ArraySlice> ArraySlice::make(llvm::ArrayRef<std::int64_t> fullShape,
                                            llvm::ArrayRef<Extent> extents) {
  if (!checkedElementCount(fullShape))
    return readError("the slice is of a shape that no tensor can have");
  if (extents.size() != fullShape.size())
    return readError(llvm::formatv("the slice has {0} axes, but its tensor has {1}", extents.size(),
                                   fullShape.size()));
  ArraySlice slice{fullShape, extents};
  for (auto [axis, size, extent] : llvm::enumerate(fullShape, slice.extents)) {
    if (extent == Extent{})
      extent.length = size;
    if (extent.start < 0 || extent.length < 0 || extent.length > size - extent.start)
      return readError(llvm::formatv("the slice takes {0} elements from {1} on axis {2}, which has "
                                     "{3}",
                                     extent.length, extent.start, axis, size));
  }
  return slice;
}

ArraySlice ArraySlice::whole(llvm::ArrayRef<std::int64_t> shape) {
  ArraySlice slice{shape};
  for (std::int64_t size : shape)
    slice.extents.push_back({0, size});
  return slice;
}

llvm::Expected<ArraySlice> ArraySlice::parse(llvm::StringRef spec) {
  auto malformed = [&] {
    return readError("'" + spec + "' is not a shape and a slice, such as '4 6 0,2:-'");
  };
  auto [sizes, ranges] = spec.rsplit(' ');
  if (ranges.empty())
    return malformed();
  std::vector<std::int64_t> fullShape;
  for (llvm::StringRef size : llvm::split(sizes, ' '))
    if (size.getAsInteger(10, fullShape.emplace_back()))
      return malformed();
  std::vector<Extent> extents;
  for (llvm::StringRef range : llvm::split(ranges, ':')) {
    Extent &extent = extents.emplace_back();
    auto [start, length] = range.split(',');
    if (range != "-" && (start.getAsInteger(10, extent.start) ||
                         length.getAsInteger(10, extent.length) || extent.length <= 0))
      return malformed();
  }
  return make(fullShape, extents);
}

std::vector<std::int64_t> ArraySlice::shape() const {
  std::vector<std::int64_t> lengths;
  lengths.reserve(extents.size());
  for (Extent extent : extents)
    lengths.push_back(extent.length);
  return lengths;
}

std::int64_t ArraySlice::overlap(const ArraySlice &other) const {
  std::int64_t count = 1;
  for (auto [mine, theirs] : llvm::zip_equal(extents, other.extents))
    count *= intersect(mine, theirs).length;
  return count;
}

llvm::Expected<Array> assemble(tensorflow::DataType dtype, const ArraySlice &wanted,
                               llvm::ArrayRef<ArrayPiece> pieces) {
  // Counting first means that no more is allocated than the pieces hold.
  std::int64_t count = wanted.overlap(wanted);
  std::int64_t held = 0;
  for (const ArrayPiece &piece : pieces)
    held += wanted.overlap(piece.slice);
  if (held < count)
    return readError(llvm::formatv("the saved slices hold {0} of the {1} elements that are wanted",
                                   held, count));

  std::size_t width = storedElementBytes(dtype);
  Array array{dtype, wanted.shape(), std::string(count * width, '\0')};
  if (width == 0)
    array.strings.resize(count);
  std::vector<std::pair<std::int64_t, std::int64_t>> runs;
  for (const ArrayPiece &piece : pieces) {
    auto copy = [&](std::int64_t from, std::int64_t to, std::int64_t length) {
      runs.emplace_back(to, to + length);
      if (width == 0)
        llvm::copy(piece.strings.slice(from, length), &array.strings[to]);
      else
        llvm::copy(piece.bytes.substr(from * width, length * width), &array.bytes[to * width]);
    };
    if (wanted.overlap(piece.slice) > 0)
      forEachSharedRun(piece.slice.extents, wanted.extents, 0, 0, copy);
  }
  llvm::sort(runs);
  auto overlaps = [](auto first, auto second) { return first.second > second.first; };
  if (std::ranges::adjacent_find(runs, overlaps) != runs.end())
    return readError("the saved slices overlap");
  return array;
}

} // namespace tftidy
