#include "analyzer/structure/Frames.h"

namespace tftidy {

Frames::Frames(Analyses &analyses)
    : topology(analyses.get<Topology>()), frameOf(analyses.graph, &root) {
  const Graph &graph = analyses.graph;
  if (llvm::none_of(graph.nodes, [](const Node *node) {
        return node->role() == Role::Enter || node->role() == Role::Exit;
      }))
    return;

  for (const Body &body : graph.bodies) {
    for (const Node *node : topology.order(body)) {
      Frame *frame = frameOfInputs(*node);
      if (node->role() == Role::Enter)
        frame = enter(*node, frame);
      if (frame == &root && node->role() == Role::Exit) {
        exitsOfRoot.push_back(node);
        frame = nullptr;
      }
      if (frame && frame->parent) {
        if (node->role() == Role::LoopCond)
          frame->conditions.push_back(node);
        if (node->role() == Role::NextIteration)
          frame->nextIterations.push_back(node);
        if (node->role() == Role::Exit) {
          frame->exits.push_back(node);
          frame = frame->parent;
        }
      }
      frameOf[*node] = frame;
    }
  }

  for (const Node *node : graph.nodes)
    for (const Input &input : node->inputs)
      if (const Node &next = *input.value->node;
          isBackEdge(next, *node) && of(next) && of(*node) && of(next) != of(*node))
        mismatched.push_back({node, node, &next});
}

bool Frames::isInside(const Node &node, const Frame &loop) const {
  const Frame *frame = of(node);
  while (frame && frame != &loop)
    frame = frame->parent;
  return frame != nullptr;
}

Frame *Frames::frameOfInputs(const Node &node) {
  // What ends a body is no op, and may wait for nodes of any frame.
  if (node.kind == NodeKind::Return ||
      (node.kind == NodeKind::Join && node.source->getNumRegions() == 0))
    return &root;
  if (node.kind == NodeKind::Missing)
    return nullptr;

  const Node *first = nullptr;
  const Node *second = nullptr;
  bool hasEdges = false;
  node.forEachPredecessor([&](const Node &from) {
    hasEdges = true;
    if (!topology.pointsForward(from, node) || !of(from))
      return;
    if (!first)
      first = &from;
    else if (!second && of(from) != of(*first))
      second = &from;
  });
  if (second)
    mismatched.push_back({&node, first, second});
  if (!hasEdges)
    return &root;
  return first && !second ? frameOf[*first] : nullptr;
}

Frame *Frames::enter(const Node &node, Frame *outer) {
  llvm::StringRef name = node.stringAttribute("frame_name");
  if (name.empty())
    return nullptr;
  Frame *&frame = byName[{node.body, name}];
  if (!frame && outer)
    frame = &frames.emplace_back(
        Frame{.name = name,
              .parent = outer,
              .firstEnter = &node,
              .overlapsIterations = node.intAttribute("parallel_iterations") != 1});
  if (frame && outer && frame->parent != outer)
    strays.push_back(&node);
  return frame;
}

} // namespace tftidy
