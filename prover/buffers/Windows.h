#pragma once

#include "prover/buffers/Observations.h"

namespace tftidy::prover {

/// The time in one graph from the taking of a variable's buffer or numbers to an observation.
class Window {
public:
  Window(const Observation &observation, const Variable &variable, const Side &side,
         const Node &start, Correspondence &proof);

  /// True if no schedule runs `write`, a node of the same graph, in the window.
  bool excludes(const Node &write);
  /// True if a loop repeats both the write and one end of the window.
  bool sharesLoopWith(const Node &write) const;

private:
  bool excludesOtherIterations(const Node &write, const Frame &loop);
  bool excludesSameIteration(const Node &write);
  bool hasOwnInstances(const Frame &loop) const;

  const Observation &observation;
  const Capture &capture;
  const Terms &terms;
  MustOrder &order;
  const Node &start;
  const Node *end;
  Term guard;
  /// The declaration of a temporary variable, which each iteration has its own of; else null.
  const Node *temporary = nullptr;
};

} // namespace tftidy::prover
