#pragma once

#include "backend/tensor/Tensor.h"

namespace tftidy::backend {

/// What is known of the shape of a container's elements: nothing, or sizes of which some may be -1.
struct PartialShape : std::optional<Shape> {
  PartialShape() = default;
  PartialShape(std::optional<Shape> sizes) : optional(std::move(sizes)) {}
  PartialShape(const Shape &sizes) : optional(sizes) {}

  /// From a vector of sizes, or the scalar -1.
  static PartialShape decode(const Tensor &tensor);
  Tensor encode(DType dtype) const;

  bool isComplete() const;
  bool isSameAs(const std::optional<Shape> &other) const {
    return static_cast<const optional &>(*this) == other;
  }
  /// Fails unless it is complete. `purpose` is for the message: "to read an unwritten element".
  const Shape &complete(llvm::StringRef purpose) const;
  /// What both know. Fails if they disagree.
  PartialShape merged(const PartialShape &other) const;
  /// Fails unless `element` has such a shape.
  void admit(const Tensor &element) const;
  PartialShape withoutFirstAxis() const;
};

} // namespace tftidy::backend
