#include "analyzer/state/Shapes.h"

#include "analyzer/shapes/ShapeInference.h"

namespace tftidy {

Shapes::Shapes(Analyses &analyses)
    : result(std::make_unique<ShapeInference>(analyses, Knowledge::Full)) {}

Shapes::~Shapes() = default;

PartialShapeRef Shapes::of(const Value &value) const { return factsOf(value).shape; }

const TensorFacts &Shapes::factsOf(const Value &value) const { return result->factsOf(value); }

} // namespace tftidy
