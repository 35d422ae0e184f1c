// What shape inference finds wrong, with all that a message needs.
#pragma once

#include "analyzer/view/Graph.h"
#include "ops/shapes/ShapeFault.h"

namespace tftidy {

/// A size, or a whole shape, in the facts of one tensor.
struct SizePlace {
  const Value *value = nullptr;
  InputPlace::Part part = InputPlace::Part::Shape;
  std::int16_t index = InputPlace::whole;
  /// True if the size that was traced to here was worked out from this one.
  bool isComputed = false;
  const TensorFacts *facts = nullptr; ///< Those of `value`, in the call in which it was traced.

  explicit operator bool() const { return value != nullptr; }
  /// The shape, the elements or the content that the place is in.
  PartialShapeRef sizes() const {
    if (part == InputPlace::Part::Content)
      return facts->contents.empty() ? std::nullopt : facts->contents.front().shape;
    return part == InputPlace::Part::Value ? facts->value : facts->shape;
  }
};

/// A node that cannot take its inputs.
struct NodeFault {
  /// Where an operand of the fault is among the node's inputs, and where it first appears.
  struct Trace {
    SizePlace input;
    SizePlace origin;
  };

  const Node *node;
  ShapeFault fault;
  llvm::SmallVector<Trace, 2> traces; ///< One for each operand; empty for one of no input.
  /// The calls that give the node's body these shapes, outermost first.
  llvm::SmallVector<const Node *, 0> calls;
};

/// A node whose `_output_shapes` cannot be right.
struct StaleAnnotation {
  const Node *node;
  /// The outputs for which it states another shape. If there is none, it lists too few.
  llvm::SmallVector<unsigned, 2> ports;
  // For the first of them.
  PartialShapeRef stated;
  PartialShapeRef inferred;
  SizePlace origin;
};

} // namespace tftidy
