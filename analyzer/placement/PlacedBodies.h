#pragma once

#include "analyzer/Analyses.h"

namespace tftidy {

/// The bodies whose nodes TensorFlow's placer sees. A function that is called by its name, or by a
/// `While`, `If` or `Case` that is not lowered, runs whole on its caller's device, and the devices
/// of its nodes are never read.
class PlacedBodies {
public:
  explicit PlacedBodies(Analyses &analyses);

  bool contains(const Body &body) const { return isPlaced[body]; }
  /// True for a function that only ops such as datasets run. It is placed if and when they do.
  bool isPlacedLate(const Body &body) const { return !isPlacedEarly[body]; }

private:
  BodyMap<bool> isPlaced;
  BodyMap<bool> isPlacedEarly;
};

} // namespace tftidy
