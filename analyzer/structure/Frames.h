#pragma once

#include "analyzer/structure/Topology.h"

#include <deque>

namespace tftidy {

/// The nodes of one dataflow loop, or those outside all loops.
struct Frame {
  llvm::StringRef name;
  Frame *parent = nullptr; ///< Null outside all loops.
  const Node *firstEnter = nullptr;
  bool overlapsIterations = false;
  std::vector<const Node *> conditions;
  std::vector<const Node *> nextIterations;
  std::vector<const Node *> exits;
};

/// Which loop each node is in, as Enter and Exit nodes determine it. It mirrors
/// `BuildControlFlowInfo` in graph/control_flow.cc.
class Frames {
public:
  /// `node` has edges from `first` and `second`, whose outputs are in different frames.
  struct Mismatch {
    const Node *node;
    const Node *first;
    const Node *second;
  };

  explicit Frames(Analyses &analyses);

  /// The frame that the node's outputs are in; null if a fault upstream leaves that open.
  const Frame *of(const Node &node) const { return frameOf[node]; }
  /// True if the node is in `loop`, or in a loop inside that.
  bool isInside(const Node &node, const Frame &loop) const;
  const std::deque<Frame> &loops() const { return frames; }

  llvm::ArrayRef<Mismatch> mismatches() const { return mismatched; }
  /// Enter nodes that come from another frame than the first Enter of their loop does.
  llvm::ArrayRef<const Node *> strayEnters() const { return strays; }
  /// Exit nodes whose input is in no loop.
  llvm::ArrayRef<const Node *> strayExits() const { return exitsOfRoot; }

private:
  Frame *frameOfInputs(const Node &node);
  Frame *enter(const Node &node, Frame *outer);

  const Topology &topology;
  Frame root;
  std::deque<Frame> frames;
  llvm::DenseMap<std::pair<const Body *, llvm::StringRef>, Frame *> byName;
  NodeMap<Frame *> frameOf;
  std::vector<Mismatch> mismatched;
  std::vector<const Node *> strays;
  std::vector<const Node *> exitsOfRoot;
};

} // namespace tftidy
