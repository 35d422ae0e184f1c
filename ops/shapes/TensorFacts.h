#pragma once

#include "tensor/PartialShape.h"

#include "mlir/IR/Attributes.h"
#include "mlir/IR/Types.h"

#include <cstdint>
#include <limits>

namespace tftidy {

/// Stands for a size, or an element of a value, that is not known.
constexpr std::int64_t unknownSize = std::numeric_limits<std::int64_t>::min();

/// The elements of a tensor are followed only if it has no more than this many.
constexpr std::int64_t mostKnownElements = 128;

/// How much to infer.
enum class Knowledge : std::uint8_t {
  Importer, ///< No more than TensorFlow does when it imports a graph, so that it meets each fault.
  Full,
};

/// What TensorFlow's importer can do with a value (`ConstantPartialShape` in
/// common_runtime/shape_refiner.cc, and common_runtime/eval_const_tensor.cc).
enum class ValueUse : std::uint8_t {
  None,
  AsShape,   ///< It reads what is known of it where an op takes a shape.
  ShapeOp,   ///< The same, and it can pick out one known element.
  Read,      ///< Any op can read it, but nothing is computed from it.
  Fold,      ///< It is a constant.
  FoldPacked ///< The same, but in a shape any negative element stands for an unknown size.
};

/// One kind of tensor in a variable, a list, a queue or a table.
struct Content {
  PartialShapeRef shape;
  mlir::Type dtype; ///< Null if it is unknown.

  bool operator==(const Content &) const = default;
};

/// What is known about a tensor before the graph runs. It owns nothing.
struct TensorFacts {
  PartialShapeRef shape;
  /// The elements of a small tensor of integers or booleans, in row-major order.
  PartialShapeRef value;
  ValueUse use = ValueUse::Fold;
  /// The `value` attribute of a constant that shapes may depend on, and `value` cannot hold.
  mlir::Attribute literal;
  /// For a resource handle or a variant.
  llvm::ArrayRef<Content> contents;

  bool operator==(const TensorFacts &) const = default;
};

} // namespace tftidy
