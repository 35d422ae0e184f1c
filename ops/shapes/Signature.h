// Most shape functions are a signature, such as "[m,k] [k,n] -> [m,n]". It has one operand for each
// of the op's arguments; that of a list stands for each of its tensors.
//
//   [n,2,?]   a shape; a lower-case letter is a size that is the same wherever it stands
//   S         any shape, the same wherever it stands; in brackets, any number of axes, as in [B,n]
//   *         the same, but bound to nothing; as an output, unknown
//   <S>       an input whose elements spell the shape S
//   {S}       a variable, as a ref or a handle, whose shape is S
//   #n        an input whose one element is the size n
//   []+       with a `+`, the last operand stands for all the arguments that are left
//
// Inputs that are left out are not checked, and outputs that are left out are unknown.
#pragma once

#include "ops/shapes/InferenceContext.h"

#include <array>

namespace tftidy {

/// What the letters of a signature stand for.
class Bindings {
public:
  Dim &size(char letter) { return sizes[letter - 'a']; }
  Dims &shape(char letter);

private:
  std::array<Dim, 26> sizes;
  llvm::SmallVector<std::pair<char, Dims>, 3> shapes;
};

/// Checks the inputs against `signature`, and sets the outputs that it gives.
Bindings match(InferenceContext &context, llvm::StringRef signature);

/// The shape function of an op whose schema has a `shapeSignature`.
void inferFromSignature(InferenceContext &context);

} // namespace tftidy
