#pragma once

#include "analyzer/Analyses.h"

#include <string>

namespace tftidy {

/// Nothing if the rank is unknown. An unknown size is `mlir::ShapedType::kDynamic`.
using Shape = std::optional<llvm::ArrayRef<std::int64_t>>;

/// False if no tensor can have both shapes.
bool areCompatible(Shape first, Shape second);
/// As Python prints it: "[3, ?]".
std::string toString(Shape shape);

/// The shapes that the graph states, and those that follow from them through the ops that
/// initialisers and updates are usually made of. It claims no more than TensorFlow would infer.
class Shapes {
public:
  explicit Shapes(Analyses &analyses);

  /// For a ref, the shape of the variable.
  Shape of(const Value &value) const { return shapes[value]; }

private:
  Shape infer(const Value &output, Analyses &analyses);
  Shape broadcast(llvm::ArrayRef<Input> inputs);
  Shape fromConstant(const Value &sizes);

  llvm::BumpPtrAllocator storage;
  ValueMap<Shape> shapes;
};

} // namespace tftidy
