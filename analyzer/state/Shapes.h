#pragma once

#include "analyzer/Analyses.h"
#include "tensor/PartialShape.h"

namespace tftidy {

/// The shapes that the graph states, and those that follow from them through the ops that
/// initialisers and updates are usually made of. It claims no more than TensorFlow would infer.
class Shapes {
public:
  explicit Shapes(Analyses &analyses);

  /// For a ref, the shape of the variable.
  PartialShapeRef of(const Value &value) const { return shapes[value]; }

private:
  PartialShapeRef infer(const Value &output, Analyses &analyses);
  PartialShapeRef broadcast(llvm::ArrayRef<Input> inputs);
  PartialShapeRef fromConstant(const Value &sizes);

  llvm::BumpPtrAllocator storage;
  ValueMap<PartialShapeRef> shapes;
};

} // namespace tftidy
