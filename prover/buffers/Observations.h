// Equal terms say that both graphs look at the content of the same variable, and leave open when.
// The original sees the buffer as it is at that moment. The fix sees a snapshot. This finds each
// place where that can make a difference.
#pragma once

#include "prover/Interface.h"
#include "prover/buffers/Variables.h"

namespace tftidy::prover {

/// A tensor that may share the buffer of a ref variable in the original.
struct Capture {
  Term handle = Term::None;
  /// True if it has been in a stack or a tensor array.
  bool isFromContainer = false;
  /// Where each graph takes the variable's buffer.
  const Node *takenInOriginal = nullptr;
  const Node *takenInFixed = nullptr;
  /// The node of the fix that settles the numbers; null if the fix shares the buffer too.
  const Node *snapshot = nullptr;

  // A loop that carries the tensor and writes the variable goes by induction. One capture starts at
  // the Merge and answers for the loop's writes, and the capture that came in for all others.
  const Frame *onlyIn = nullptr;
  const Frame *exceptIn = nullptr;

  auto operator<=>(const Capture &) const = default;
};

struct Observation {
  enum class Kind : std::uint8_t {
    Numbers,
    Shape,
    EndOfIteration, ///< The tensor must show all that this iteration writes.
    EndOfStep,      ///< It is fetched, which copies it out only then.
    Kept,           ///< Some state holds it from then on.
  };

  Kind kind;
  Capture capture;
  const Node *consumer; ///< In the fix.
  /// For a report; null for a fetch.
  const Node *inOriginal = nullptr;
  /// For the end of an iteration, the tensor that leaves it, in the original and in the fix.
  std::array<const Value *, 2> leaving = {};
  const StepPair *step = nullptr; ///< For the end of a step.
  /// True if the tensor is sure to be the variable's buffer.
  bool isDirect = false;

  /// True if what is written after the consumer has run does not matter.
  bool endsAtConsumer() const { return kind == Kind::Numbers || kind == Kind::Shape; }
};

struct Observations {
  std::vector<Observation> all;
  /// By the outputs of the original's anchors.
  llvm::DenseMap<const Value *, llvm::SmallVector<Capture, 1>> captures;
};

/// Follows each buffer of a ref variable. It is a gap if one is overwritten, or kept by the fix
/// alone.
Outcome findObservations(Correspondence &proof, Variables &variables,
                         llvm::ArrayRef<StepPair> steps, Observations &found);

/// True if `loop` is `outer` or is inside it. They may be of different graphs.
bool isWithin(const Frame *loop, const Frame &outer);

} // namespace tftidy::prover
