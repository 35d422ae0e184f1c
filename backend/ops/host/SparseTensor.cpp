#include "backend/ops/host/SparseTensor.h"

#include "llvm/ADT/Sequence.h"

namespace tftidy::backend {

SparseTensor::SparseTensor(const Tensor &indices, Tensor givenValues, const Tensor &givenShape)
    : values(std::move(givenValues)), shape(llvm::ArrayRef(givenShape.ints())) {
  requireRank(givenShape, 1, "the shape");
  requireRank(values, 1, "the values");
  requireShape(indices, {values.count(), shape.rank()}, "the indices");
  places = placesIn(indices);
}

void SparseTensor::requireInside() const {
  for (const Shape &place : places)
    for (auto [coordinate, size] : llvm::zip_equal(place, shape))
      requireIndex(coordinate, size);
}

void SparseTensor::requireOrdered() const {
  require(std::ranges::adjacent_find(places, std::greater_equal()) == places.end(),
          "the indices are repeated or out of order");
}

std::map<Shape, std::vector<std::int64_t>> SparseTensor::groups(int axes) const {
  std::map<Shape, std::vector<std::int64_t>> found;
  for (auto [entry, place] : llvm::enumerate(places))
    found[place.before(axes)].push_back(entry);
  return found;
}

SparseTensor SparseTensor::only(const DeviceContext &machine,
                                llvm::ArrayRef<std::int64_t> entries) const {
  SparseTensor chosen(std::vector<Shape>(), pick(machine, values, entries), shape);
  for (std::int64_t entry : entries)
    chosen.places.push_back(places[entry]);
  return chosen;
}

SparseTensor SparseTensor::sorted(const DeviceContext &machine) const {
  auto order = llvm::to_vector(llvm::seq(values.count()));
  llvm::stable_sort(order, [&](std::int64_t a, std::int64_t b) { return places[a] < places[b]; });
  return only(machine, order);
}

std::vector<Tensor> SparseTensor::parts() const {
  std::vector<std::int64_t> coordinates;
  for (const Shape &place : places)
    llvm::append_range(coordinates, place);
  return {Tensor::ofInts(DType::I64, {std::ssize(places), shape.rank()}, coordinates), values,
          Tensor::ofInts(DType::I64, shape)};
}

void SparseTensor::setOutputs(OpKernelContext &op, int first, int step) const {
  for (auto [k, part] : llvm::enumerate(parts()))
    if (int index = first + (k * step); index < op.outputCount())
      op.setOutput(index, part);
}

std::vector<Shape> placesIn(const Tensor &indices) {
  requireRank(indices, 2, "the indices");
  require(indices.size(1) > 0 || indices.size(0) <= 1, "a scalar has only one element");
  std::vector<std::int64_t> coordinates = indices.ints();
  std::vector<Shape> places(indices.size(0));
  for (auto [entry, place] : llvm::enumerate(places))
    place = llvm::ArrayRef(coordinates).slice(entry * indices.size(1), indices.size(1));
  return places;
}

std::int64_t positionOf(const Shape &place, const Shape &shape) {
  std::uint64_t position = 0;
  for (auto [coordinate, size] : llvm::zip_equal(place, shape)) {
    requireIndex(coordinate, size);
    position = (position * size) + coordinate;
  }
  return static_cast<std::int64_t>(position);
}

} // namespace tftidy::backend
