// The sizes and shapes that shape functions compute with. Each remembers which input it came from,
// so that a fault can be explained, and a size traced back through the graph.
#pragma once

#include "ops/shapes/TensorFacts.h"

#include "llvm/ADT/SmallVector.h"

#include <initializer_list>
#include <string>

namespace tftidy {

/// A place in the facts of one of an op's inputs.
struct InputPlace {
  enum class Part : std::uint8_t { Shape, Value, Content };
  static constexpr std::int16_t whole = -1;

  std::int32_t input = -1;
  std::int16_t index = whole; ///< An axis, or an element of the value.
  Part part = Part::Shape;
  bool isComputed = false; ///< True if the size was worked out from that place, and not copied.

  explicit operator bool() const { return input >= 0; }
};

/// A size, or an element of a value. Arithmetic that overflows gives an unknown one.
struct Dim {
  std::int64_t size = unknownSize;
  InputPlace from;

  Dim() = default;
  Dim(std::int64_t size, InputPlace from = {}) : size(size), from(from) {}

  bool isKnown() const { return size != unknownSize; }
  /// These are false if it is unknown.
  bool is(std::int64_t number) const { return size == number; }
  bool isBelow(std::int64_t number) const { return isKnown() && size < number; }
  bool isAbove(std::int64_t number) const { return size > number; }
  bool differsFrom(Dim other) const { return isKnown() && other.isKnown() && size != other.size; }

  /// `number`, as something that was worked out from this and `other`.
  Dim derive(std::int64_t number, Dim other = unknownSize) const;
};

Dim operator+(Dim first, Dim second);
Dim operator-(Dim first, Dim second);
Dim operator*(Dim first, Dim second);
/// Rounds toward zero.
Dim operator/(Dim first, Dim second);
Dim min(Dim first, Dim second);
Dim max(Dim first, Dim second);

/// A shape, or the elements of a value. The default is one of unknown rank. No access is out of
/// range: what is not there is unknown.
class Dims {
public:
  Dims() = default;
  Dims(std::initializer_list<Dim> dims) : dims(dims), ranked(true) {}
  explicit Dims(PartialShapeRef sizes, InputPlace from = {});

  static Dims scalar() { return ofRank(0); }
  /// Of unknown rank, if no tensor can have `rank`.
  static Dims ofRank(std::int64_t rank, Dim each = {});

  bool hasRank() const { return ranked; }
  /// -1 if it is unknown.
  int rank() const { return ranked ? static_cast<int>(dims.size()) : -1; }
  bool isFullyDefined() const;
  Dim elementCount() const;

  /// A negative axis counts from the end.
  Dim operator[](std::int64_t axis) const;
  void set(std::int64_t axis, Dim size);
  Dims with(std::int64_t axis, Dim size) const;
  /// The axes before `end`, from `begin` on, or between the two.
  Dims before(std::int64_t end) const { return slice(0, end); }
  Dims from(std::int64_t begin) const { return slice(begin, rank()); }
  Dims slice(std::int64_t begin, std::int64_t end) const;
  Dims without(std::int64_t axis) const;
  Dims inserting(std::int64_t axis, Dim size) const;
  /// Does nothing if the rank is unknown.
  void append(Dim size);
  void append(const Dims &other);

  const Dim *begin() const { return dims.begin(); }
  const Dim *end() const { return dims.end(); }

  /// "[3, ?]", or "unknown".
  std::string toString() const;

  InputPlace source;

private:
  llvm::SmallVector<Dim, 5> dims;
  bool ranked = false;
};

/// The axes of one, and then those of the other.
Dims operator+(Dims first, const Dims &second);
/// What holds for a tensor that may have either.
Dims relax(const Dims &first, const Dims &second);

} // namespace tftidy
