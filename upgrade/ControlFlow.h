// Turns TensorFlow 1's conds and loops into `If` and `While`, and its tensor arrays into lists.
#pragma once

#include "analyzer/structure/Frames.h"
#include "upgrade/Draft.h"

namespace tftidy::upgrade {

struct ControlFlowResult {
  std::size_t conds = 0;
  std::size_t loops = 0;
  std::size_t tensorArrays = 0;
  std::vector<Leftover> leftovers;

  bool hasChanged() const { return conds + loops + tensorArrays > 0; }
};

/// What the passes over one draft share.
struct ControlFlowPass {
  /// Why one op that runs all of `ops` would not do, as a clause; or "". A step runs only what its
  /// fetches need, so it could come to run an effect, or need a feed, that it did not.
  std::string obstacleToJoining(llvm::ArrayRef<Op *> ops, llvm::ArrayRef<Op *> results) const;

  Draft &draft;
  Users users;
  /// If not, each op has the `steps` that run it.
  bool mayFetchAnything;
  ControlFlowResult &result;
};

/// `steps` has the fetches of each step; with none, any result may be fetched alone. The nodes that
/// gave a cond's or a loop's results keep their names.
ControlFlowResult convertControlFlow(Draft &draft, const Frames &frames,
                                     llvm::ArrayRef<std::vector<Op *>> steps);

// Its parts.
void convertTensorArrays(Draft &draft, ControlFlowResult &result);
/// `ops` are those of one frame, in which the loops have been converted as far as they can be. The
/// new ops are added to them.
void convertConds(ControlFlowPass &pass, std::vector<Op *> &ops);
/// `boundary` has its Enter and Exit nodes. Returns the new ops of the frame around it.
std::vector<Op *> convertLoop(ControlFlowPass &pass, llvm::ArrayRef<Op *> ops,
                              llvm::ArrayRef<Op *> boundary);

/// True for the Merge or the Switch of a loop variable.
bool belongsToLoop(const Op &op);

} // namespace tftidy::upgrade
