#pragma once

#include "analyzer/Analyses.h"
#include "tensor/PartialShape.h"

#include <memory>

namespace tftidy {

class ShapeInference;
struct TensorFacts;

/// What is known about each tensor before the graph runs: from what the graph states, from the
/// shape functions of its ops, and from following loops and calls. What it says of a tensor in a
/// function holds for every call, and a ref variable that an `Assign` may resize has an unknown
/// shape.
class Shapes {
public:
  explicit Shapes(Analyses &analyses);
  ~Shapes();

  /// For a ref, the shape of the variable.
  PartialShapeRef of(const Value &value) const;
  /// With its value and its contents; see ops/shapes/TensorFacts.h.
  const TensorFacts &factsOf(const Value &value) const;
  const ShapeInference &inference() const { return *result; }

private:
  std::unique_ptr<ShapeInference> result;
};

} // namespace tftidy
