#include "analyzer/DisplayNames.h"
#include "analyzer/placement/ClassAttribute.h"
#include "analyzer/state/Shapes.h"
#include "analyzer/structure/Names.h"
#include "analyzer/structure/Topology.h"
#include "driver/inspect/InspectParts.h"

#include "llvm/ADT/SetVector.h"

namespace tftidy {
namespace {

using NodeSet = llvm::SetVector<const Node *>;

auto neighboursOf(const Node &node, const Digraph &edges) {
  return llvm::concat<const Vertex>(edges.predecessors(node.id), edges.successors(node.id));
}

NodeSet nodesAround(llvm::ArrayRef<const Node *> focus, unsigned radius, Analyses &analyses,
                    std::size_t mostNodes) {
  const Digraph &edges = analyses.get<Topology>().edges();
  NodeSet shown(llvm::from_range, focus.take_front(mostNodes));
  for (std::size_t next = 0; radius > 0 && next < shown.size(); --radius)
    for (std::size_t end = shown.size(); next < end; ++next)
      for (Vertex id : neighboursOf(*shown[next], edges))
        if (shown.size() < mostNodes)
          shown.insert(analyses.graph.nodes[id]);
  return shown;
}

std::vector<std::string> linesOf(const Node &node) {
  std::vector<std::string> lines = {displayName(node)};
  if (node.hasName && node.isOp())
    lines.push_back(displayName(*node.op));
  if (node.kind == NodeKind::Missing)
    lines.emplace_back("missing");
  if (!node.device.empty())
    lines.push_back("on " + quote(node.device));
  if (!node.body->functionName.empty())
    lines.push_back("in function " + quote(node.body->functionName));
  return lines;
}

} // namespace

void addSurroundings(Neighbourhood &drawing, llvm::ArrayRef<const Node *> focus, unsigned radius,
                     Analyses &analyses, std::size_t mostNodes) {
  NodeSet shown = nodesAround(focus, radius, analyses, mostNodes);
  llvm::DenseMap<const Node *, std::size_t> indexOf;
  for (auto [rank, node] : llvm::enumerate(shown)) {
    indexOf[node] = drawing.nodes.size();
    bool hasHiddenEdges =
        llvm::any_of(neighboursOf(*node, analyses.get<Topology>().edges()),
                     [&](Vertex id) { return !shown.contains(analyses.graph.nodes[id]); });
    drawing.nodes.push_back({linesOf(*node), rank < focus.size(), hasHiddenEdges});
  }

  using Kind = Neighbourhood::Edge::Kind;
  for (const Node *node : shown) {
    auto addEdge = [&](const Node *from, Kind kind, PartialShapeRef shape = std::nullopt) {
      if (shown.contains(from) && (from != node || kind != Kind::Colocation))
        drawing.edges.push_back({indexOf[from], indexOf[node], kind, shape ? toString(shape) : ""});
    };
    for (const Input &input : node->inputs)
      addEdge(input.value->node, input.value->isHandle() ? Kind::Handle : Kind::Value,
              input.value->isResource() ? std::nullopt : analyses.get<Shapes>().of(*input.value));
    for (const Node *control : node->controls)
      addEdge(control, Kind::Control);
    for (llvm::StringRef target : ClassAttribute::of(*node).targets)
      addEdge(analyses.get<Names>().find(*node->body, target), Kind::Colocation);
  }
}

} // namespace tftidy
