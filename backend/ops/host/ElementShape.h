#pragma once

#include "backend/tensor/Tensor.h"

namespace tftidy::backend {

/// The `element_shape` of a tensor list or array: a partial shape whose checks fail the run.
struct ElementShape : std::optional<Shape> {
  ElementShape() = default;
  ElementShape(std::optional<Shape> sizes) : optional(std::move(sizes)) {}
  ElementShape(const Shape &sizes) : optional(sizes) {}

  /// From a vector of sizes, or the scalar -1.
  static ElementShape decode(const Tensor &tensor);
  Tensor encode(DType dtype) const;

  bool isComplete() const;
  bool isSameAs(const std::optional<Shape> &other) const {
    return static_cast<const optional &>(*this) == other;
  }
  /// Fails unless it is complete. `purpose` is for the message: "to read an unwritten element".
  const Shape &complete(llvm::StringRef purpose) const;
  /// What both know. Fails if they disagree.
  ElementShape merged(const ElementShape &other) const;
  /// Fails unless `element` has such a shape.
  void admit(const Tensor &element) const;
  ElementShape withoutFirstAxis() const;
};

} // namespace tftidy::backend
