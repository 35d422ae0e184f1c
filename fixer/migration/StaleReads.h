// What is read from a ref variable is a live view of its buffer, while what is read from a resource
// never changes. So a user that comes after a write, of a read that does not, needs a new read.
//
// One pass in topological order keeps this invariant: after the rewrite, each view holds the writes
// that happen before its `readAt`. A user that can see any other write in the original is stale. It
// gets a new read, which moves `readAt` to that user; or, if the handle cannot be led there, it is
// an obstacle. docs/fixing.md works through an example.
#pragma once

#include "analyzer/order/Branches.h"
#include "analyzer/order/HappensBefore.h"
#include "analyzer/order/Steps.h"
#include "analyzer/state/Accesses.h"

namespace tftidy {

class StaleReads {
public:
  /// A value that shares the buffer of a ref variable.
  struct RefView {
    /// After the rewrite, the value shows the writes that come before this node.
    const Node *readAt = nullptr;
    /// The tensor that is alive only if the value is that buffer.
    const Value *guard = nullptr;
    /// True if the variable's handle can be led along the same way, to read it again.
    bool canBeReadAgain = false;
    bool isReshaped = false;
    /// True if it goes round a loop, and one of the loop's writes may come after it has.
    bool missesLoopWrite = false;
  };
  using View = RefView; ///< Its name in 0.1.0.

  /// A use of a view for which no new read gives what the original gets.
  struct Obstacle {
    enum class Kind : std::uint8_t {
      NoWayToRead,   ///< The value has come through a Merge or a Bitcast.
      DependsOnSize, ///< The write may or may not give the variable a new buffer.
      Racy,          ///< The write gives it a new buffer, before or after the read.
      Stored,        ///< The user keeps the buffer, and the write changes it later.
      MayBeShared,   ///< The same, if the user hands the buffer on or keeps it, which is not known.
      WrittenThrough, ///< The user changes the buffer. The access has only its resource.
    };

    Kind kind;
    const Node *user;
    Access write;
  };

  explicit StaleReads(Analyses &analyses);

  /// `readAt` is null if the value is no view.
  const RefView &viewOf(const Value &value) const { return views[value]; }
  bool isStale(const Node &user, unsigned index) const { return stale.contains({&user, index}); }
  /// True if some view of the variable has a stale use.
  bool isReadAgain(const Resource &variable) const { return readAgain.contains(&variable); }
  llvm::ArrayRef<Obstacle> obstacles() const { return found; }

  /// True if no assignment can give the variable a buffer of another size than it has.
  bool hasFixedSize(const Resource &variable);
  /// The result is valid until the next call.
  llvm::ArrayRef<Access> writesTo(const Resource &variable, const Body &body);

private:
  RefView pass(const Node &node, unsigned index);
  void setOutputs(const Node &node, unsigned index, RefView view);
  bool isMissedBy(const RefView &view, const Access &write, const Node &user);
  bool needsNewRead(const RefView &view, const Node &user, const Value &value);
  bool onlyGrows(const Access &write);

  Analyses &analyses;
  const Aliases &aliases;
  const Frames &frames;
  WorkBudget &budget;
  ValueMap<RefView> views;
  NodeMap<bool> followsMerge;
  llvm::DenseSet<std::pair<const Node *, unsigned>> stale;
  llvm::DenseSet<const Resource *> readAgain;
  std::vector<Obstacle> found;
  llvm::DenseMap<std::pair<const Resource *, const Body *>, llvm::SmallVector<Access, 2>> writes;
  llvm::DenseMap<const Resource *, bool> fixedSizes;
};

} // namespace tftidy
