// Rectangular parts of an array, which is how a partitioned variable is saved and restored.
#pragma once

#include "formats/Array.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace tftidy {

/// A range along one axis.
struct Extent {
  static constexpr std::int64_t wholeAxis = -1;

  std::int64_t start = 0;
  std::int64_t length = wholeAxis;

  bool operator==(const Extent &) const = default;
};

/// A part of an array, known to lie within it. No length is `wholeAxis`.
struct ArraySlice {
  std::vector<std::int64_t> fullShape;
  std::vector<Extent> extents{};

  static llvm::Expected<ArraySlice> make(llvm::ArrayRef<std::int64_t> fullShape,
                                         llvm::ArrayRef<Extent> extents);
  static ArraySlice whole(llvm::ArrayRef<std::int64_t> shape);

  /// Reads the form that save and restore ops take: "4 6 0,2:-" is the first two rows of a 4 by 6
  /// array.
  static llvm::Expected<ArraySlice> parse(llvm::StringRef spec);

  std::vector<std::int64_t> shape() const;

  /// The number of elements that are also in `other`, a slice of the same array.
  std::int64_t overlap(const ArraySlice &other) const;

  bool operator==(const ArraySlice &) const = default;
};

/// The elements of one slice. They are borrowed.
struct ArrayPiece {
  ArraySlice slice;
  llvm::StringRef bytes;
  llvm::ArrayRef<std::string> strings{};
};

/// Gathers `wanted` from pieces of the same array, which must hold each of its elements once.
llvm::Expected<Array> assemble(tensorflow::DataType dtype, const ArraySlice &wanted,
                               llvm::ArrayRef<ArrayPiece> pieces);

} // namespace tftidy
