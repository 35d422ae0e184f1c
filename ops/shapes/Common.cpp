#include "ops/shapes/Common.h"

namespace tftidy::ops {

void inferUnchanged(InferenceContext &c) { c.forward(0, 0); }

void inferIdentity(InferenceContext &c) {
  c.forward(0, 0);
  c.setValue(0, c.value(0));
}

void inferFromShapeAttribute(InferenceContext &c) { c.setOutput(0, c.shape("shape")); }

void setListedShapes(InferenceContext &c, llvm::StringRef key) {
  auto shapes = c.shapes(key);
  if (std::ssize(shapes) != c.outputCount())
    c.invalid("needs {} shapes in '{}', one for each output, but has {}",
              {c.outputCount(), key, std::ssize(shapes)});
  for (auto [index, shape] : llvm::enumerate(shapes))
    c.setOutput(static_cast<int>(index), shape);
}

} // namespace tftidy::ops
