#include "reporters/Escape.h"
#include "reporters/InspectionReport.h"

#include "llvm/ADT/STLExtras.h"

namespace tftidy {
namespace {

/// Graphviz expands backslashes and HTML entities, even inside quotes.
void writeLine(llvm::raw_ostream &os, llvm::StringRef line) {
  for (char c : printable(line)) {
    if (c == '"' || c == '\\')
      os << '\\';
    os << c << (c == '&' ? "amp;" : "");
  }
}

llvm::StringRef styleOf(Neighbourhood::Edge::Kind kind) {
  using Kind = Neighbourhood::Edge::Kind;
  switch (kind) {
  case Kind::Value:
    return "";
  case Kind::Handle:
    return " [style=bold]";
  case Kind::Control:
    return " [style=dashed]";
  case Kind::Colocation:
    return " [style=dotted, dir=none, constraint=false]";
  }
  llvm_unreachable("unknown kind of edge");
}

} // namespace

void writeDot(llvm::raw_ostream &os, const Neighbourhood &drawing) {
  os << "digraph {\n  node [shape=box];\n";
  for (auto [index, node] : llvm::enumerate(drawing.nodes)) {
    os << "  n" << index << " [label=\"";
    llvm::interleave(node.lines, os, [&](llvm::StringRef line) { writeLine(os, line); }, "\\n");
    os << '"' << (node.isFocus ? ", style=filled, fillcolor=gold" : "")
       << (node.hasHiddenEdges ? ", peripheries=2" : "") << "];\n";
  }
  for (const Neighbourhood::Edge &edge : drawing.edges) {
    os << "  n" << edge.from << " -> n" << edge.to << styleOf(edge.kind);
    if (!edge.shape.empty())
      os << " [label=\"" << edge.shape << "\"]";
    os << ";\n";
  }
  os << "}\n";
}

} // namespace tftidy
