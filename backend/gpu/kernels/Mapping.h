// How the points of a launch are dealt out to blocks and threads. It depends on sizes and strides
// alone, and never on the card, so equal work gives equal bits.
#pragma once

#include "backend/lowering/Launch.h"

namespace tftidy::backend {

constexpr int threadsPerBlock = 256;
/// How many loads a thread of an unrolled kernel has in flight for each operand.
constexpr int unrolling = 4;
/// A block of a product computes a square of `tileSide`, taking `tileDepth` terms at a time.
constexpr int tileSide = 64;
constexpr int tileDepth = 16;

/// All that decides the code of a GPU kernel, beside its `KernelSpec`.
struct Mapping {
  enum class Kind : std::uint8_t {
    Points, ///< A thread for each point of the parallel loops. It runs the others in order.
    Groups, ///< A scatter: a thread for each element written. It applies its updates in order.
    Tree,   ///< A reduction: several threads for each result, which meet in shared memory.
    Tiles,  ///< A product: a block for each square of results, with its factors in shared memory.
  };
  /// One of the two inputs of a product.
  struct Factor {
    std::uint8_t input = 0;
    std::uint8_t loop = 0; ///< The parallel loop along which it alone moves.
    bool isDenseInDepth = false;
  };

  llvm::SmallString<16> key() const;

  Kind kind = Kind::Points;
  /// True if threads count in 64 bits, and divide the slow way.
  bool isWide = false;
  bool isUnrolled = false;
  /// For a tree: each row of the grid leaves a partial result in the scratch tensor.
  bool isSplit = false;
  Factor rows;
  Factor columns;
};

struct Grid {
  std::uint64_t x = 1;
  std::uint64_t y = 1;
};

/// A kernel's parameters are those of `Launch::arguments`, then `arguments`, and then for groups
/// and split trees the address of `scratch`.
struct Distribution {
  Mapping mapping;
  Grid grid;
  /// The reciprocal of each loop's size; the number of results; that of the trips which each takes;
  /// and the logarithm of the number of threads that share a result.
  Launch::Arguments arguments;
  /// For a split tree: [rows of the grid, parallel loops...], not yet set. For groups: where in
  /// this same table each group starts and the last one ends, and then the trips of each group.
  Tensor scratch;
};

/// Nothing if the launch is a long chain of steps, for which a GPU has only a few slow threads.
std::optional<Distribution> distribute(const Launch &launch, const KernelSpec &spec);

/// True if it needs no kernel, as the driver's own copy does it.
bool isDenseCopy(const Launch &launch);

/// The launch that combines the partial results of a split tree with its output.
Launch combinationOf(const Launch &launch, const Tensor &partials);

/// `n / divisor` is `n` times the low half of this word, shifted right by its high half, if both
/// are below 2^31.
std::uint64_t reciprocalOf(std::uint64_t divisor);

} // namespace tftidy::backend
