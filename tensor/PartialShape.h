// Shapes of which the rank or some sizes may be unknown, as `PartialTensorShape` in
// framework/tensor_shape.h.
#pragma once

#include "formats/Limits.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <optional>
#include <string>

namespace tensorflow {
class TensorShapeProto;
} // namespace tensorflow

namespace tftidy {

constexpr int highestRank = limits::tensorRank;

/// Any negative size is unknown, so both TensorFlow's -1 and MLIR's `kDynamic` are.
using Dimensions = llvm::SmallVector<std::int64_t, 5>;
/// Nothing if the rank is unknown.
using PartialShape = std::optional<Dimensions>;
using PartialShapeRef = std::optional<llvm::ArrayRef<std::int64_t>>;

PartialShape toPartialShape(const tensorflow::TensorShapeProto &proto);

bool isFullyDefined(PartialShapeRef shape);
/// Nothing unless the shape is fully defined, and one that a tensor can have.
std::optional<std::int64_t> numElements(PartialShapeRef shape);

/// False if no tensor can have both shapes.
bool areCompatible(PartialShapeRef first, PartialShapeRef second);
/// All that either knows. They must be compatible.
PartialShape mergeShapes(PartialShapeRef first, PartialShapeRef second);
/// Nothing if they cannot broadcast. As `BroadcastBinaryOpOutputShapeFnHelper` in
/// framework/common_shape_fns.cc.
std::optional<Dimensions> broadcastDimensions(llvm::ArrayRef<std::int64_t> first,
                                              llvm::ArrayRef<std::int64_t> second);

/// "[3, ?]", or "unknown".
std::string toString(PartialShapeRef shape);

} // namespace tftidy
