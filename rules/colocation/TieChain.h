#pragma once

#include "analyzer/placement/Colocation.h"
#include "rules/Rule.h"

namespace tftidy::rules {

/// Adds a note for each tie on the way from one member of a colocation group to another.
inline void explainTies(FindingBuilder &finding, Colocation &colocation, const Node &from,
                        const Node &to) {
  for (const ColocationConstraint &tie : colocation.chain(from, to)) {
    if (tie.kind == ColocationConstraint::Kind::Edge)
      finding.note(*tie.node, "{0} takes the ref or handle of {1}", *tie.node, *tie.target);
    else
      finding.note(*tie.node, "`_class` entry {0} ties {1} to {2}",
                   quote("loc:@" + tie.label.str()), *tie.node, *tie.target);
  }
}

/// By the leader of each group that is in conflict: the members that ask for a device.
inline llvm::DenseMap<const Node *, std::string> subjectsOfConflicts(const Graph &graph,
                                                                     const Colocation &colocation) {
  llvm::DenseMap<const Node *, std::string> subjects;
  if (colocation.conflicts().empty())
    return subjects;
  llvm::DenseMap<const Node *, std::vector<const Node *>> askers;
  for (const Node *node : graph.nodes)
    if (!node->device.empty() && colocation.isInConflict(*node))
      askers[&colocation.leaderOf(*node)].push_back(node);
  for (const auto &[leader, nodes] : askers)
    subjects[leader] = subjectOf(nodes);
  return subjects;
}

} // namespace tftidy::rules
