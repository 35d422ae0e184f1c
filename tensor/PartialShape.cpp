#include "tensor/PartialShape.h"

#include "formats/Array.h"
#include "formats/proto/tensor.pb.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace tftidy {

static bool isUnknown(std::int64_t size) { return size < 0; }

PartialShape toPartialShape(const tensorflow::TensorShapeProto &proto) {
  if (proto.unknown_rank())
    return std::nullopt;
  Dimensions sizes;
  for (const auto &dimension : proto.dim())
    sizes.push_back(dimension.size());
  return sizes;
}

bool isFullyDefined(PartialShapeRef shape) { return shape && llvm::none_of(*shape, isUnknown); }

std::optional<std::int64_t> numElements(PartialShapeRef shape) {
  return shape ? checkedElementCount(*shape) : std::nullopt;
}

bool areCompatible(PartialShapeRef first, PartialShapeRef second) {
  return !first || !second ||
         std::ranges::equal(*first, *second, [](std::int64_t size, std::int64_t other) {
           return size == other || isUnknown(size) || isUnknown(other);
         });
}

PartialShape mergeShapes(PartialShapeRef first, PartialShapeRef second) {
  assert(areCompatible(first, second));
  if (!first && !second)
    return std::nullopt;
  Dimensions merged(first ? *first : *second);
  if (second)
    for (auto [size, other] : llvm::zip_equal(merged, *second))
      size = std::max(size, other);
  return merged;
}

std::optional<Dimensions> broadcastDimensions(llvm::ArrayRef<std::int64_t> first,
                                              llvm::ArrayRef<std::int64_t> second) {
  if (first.size() < second.size())
    std::swap(first, second);
  Dimensions result(first);
  for (auto [size, other] : llvm::zip(llvm::reverse(result), llvm::reverse(second))) {
    if (size == 1 || (isUnknown(size) && other != 1))
      size = other;
    else if (other != 1 && !isUnknown(other) && other != size)
      return std::nullopt;
  }
  return result;
}

std::string toString(PartialShapeRef shape) {
  if (!shape)
    return "unknown";
  auto print = [](std::int64_t size) { return isUnknown(size) ? "?" : std::to_string(size); };
  return "[" + llvm::join(llvm::map_to_vector(*shape, print), ", ") + "]";
}

} // namespace tftidy
