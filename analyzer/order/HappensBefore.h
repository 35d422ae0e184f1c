#pragma once

#include "analyzer/order/Reachability.h"
#include "analyzer/structure/Frames.h"

namespace tftidy {

/// The order that edges force on the nodes of one body.
///
/// Where it errs, it errs toward order: a Merge counts as waiting for all its inputs, a call as
/// waiting for all of its, and each Exit of a loop as waiting for all its NextIteration nodes.
class HappensBefore {
public:
  explicit HappensBefore(Analyses &analyses);

  /// True if `second` cannot start before `first` has finished, or they are the same node. For two
  /// nodes of one loop, that is within one iteration.
  bool isBefore(const Node &first, const Node &second);
  bool areOrdered(const Node &first, const Node &second) {
    return isBefore(first, second) || isBefore(second, first);
  }

  /// True if `second`, in the next iteration of `loop`, waits for `first` in this one.
  bool isBeforeNextIteration(const Node &first, const Node &second, const Frame &loop);

private:
  Reachability &indexOf(const Body &body);

  const Topology &topology;
  WorkBudget &budget;
  BodyMap<std::vector<const Frame *>> loops;
  BodyMap<std::shared_ptr<Reachability>> indices;
  NodeMap<Vertex> vertexOf;
};

} // namespace tftidy
