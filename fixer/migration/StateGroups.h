#pragma once

#include "analyzer/Analyses.h"

#include <deque>

namespace tftidy {

/// Ref state that is migrated as a whole or not at all: variables that one op updates together or
/// that one ref may name, with every node that makes, passes on or takes their refs.
struct StateGroup {
  std::uint32_t id = 0;
  std::vector<const Node *> members;
};

class StateGroups {
public:
  explicit StateGroups(Analyses &analyses);

  const std::deque<StateGroup> &all() const { return groups; }
  /// Null if the node neither gives nor wants a ref.
  const StateGroup *of(const Node &node) const { return groupOf[node]; }

private:
  std::deque<StateGroup> groups;
  NodeMap<StateGroup *> groupOf;
};

} // namespace tftidy
