// Ranges of nodes for the loops that show in a profile. They change nothing but the time.
#pragma once

#include "analyzer/view/Graph.h"
#include "support/Prefetch.h"

namespace tftidy {

inline void prefetchNode(const Node *node) { prefetch(node, sizeof(Node)); }

inline auto prefetched(llvm::ArrayRef<const Node *> nodes) {
  return withStages(nodes, prefetchNode, /*to look twice as far ahead*/ [](const Node *) {});
}

inline auto prefetchedWithNames(llvm::ArrayRef<const Node *> nodes) {
  return withStages(nodes, prefetchNode, [](const Node *node) { prefetch(node->name.data()); });
}

/// With each node's outputs, its inputs, and the values that those take.
inline auto prefetchedWithEdges(llvm::ArrayRef<const Node *> nodes) {
  static constexpr std::size_t mostInputs = 4;
  return withStages(
      nodes, prefetchNode,
      [](const Node *node) {
        prefetch(node->inputs.data(), mostInputs * sizeof(Input));
        prefetch(node->outputs.data());
      },
      [](const Node *node) {
        for (const Input &input : node->inputs.take_front(mostInputs))
          prefetch(input.value);
      });
}

} // namespace tftidy
