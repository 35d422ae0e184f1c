// Generated values for the tensors that a step must be fed.
#pragma once

#include "analyzer/view/Graph.h"
#include "backend/executor/DeviceContext.h"

namespace tftidy::backend {

/// The size that an axis gets where the graph leaves it open.
constexpr std::int64_t openSize = 3;

/// What one input should look like. Running the graph corrects it.
struct InputGuess {
  /// From the tensor's declared type and its users. Fails as unsupported for handles and variants.
  explicit InputGuess(const Value &value);

  /// If `key` names a part of a sparse tensor, the input becomes one that agrees with the others:
  /// the tensor has one value in each row.
  void fitToKey(llvm::StringRef key);

  /// True if the graph leaves the size of the axis open.
  bool isOpen(int axis) const;

  /// Equal arguments give equal values. Booleans and some scalars alternate with `round`.
  Tensor make(DeviceContext &machine, std::uint64_t seed, unsigned round) const;

  const Value *value;
  DType dtype;
  /// Nothing if even the rank is open. An open size is -1.
  std::optional<Shape> declared;
  Shape shape;
  /// For `DenseShape`, `shape` and `declared` are those of the sparse tensor, so that it is resized
  /// like a dense input.
  enum class SparsePart : std::uint8_t { None, Indices, DenseShape };
  SparsePart sparsePart = SparsePart::None;
  /// Integers are in `[low, high)`, and the first is the largest: lengths must often fill an axis.
  std::int64_t low = 0;
  std::int64_t high = 0;
  /// Floats are in (-1, 1) if so, and else in (0, 1).
  bool isSigned = true;
  /// True if the user has stated its shape or its value.
  bool isGiven = false;
  /// If it is not 0, the rows repeat after this many.
  std::int64_t distinctRows = 0;
  /// If set, the value in every round.
  Tensor fixedValue;
  /// If set, the keys of a table in which the input is looked up. Its elements are drawn from them.
  Tensor vocabulary;
  /// True if every other round has elements that are not in the vocabulary.
  bool triesUnknownKeys = false;
};

/// The value of an input that is one constant integer.
std::optional<std::int64_t> constantIn(const Input &input);

/// The shape that the graph states for a tensor or for what a variable holds, if it states one.
std::optional<Shape> declaredShapeOf(const Value &value);

/// The first user that `accepts`, of the tensor or of a copy, cast or reshape of it.
const Use *findUse(const Value &value, llvm::function_ref<bool(const Use &)> accepts);

} // namespace tftidy::backend
