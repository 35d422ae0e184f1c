#include "reporters/html/Svg.h"

#include "reporters/Escape.h"
#include "reporters/html/Layout.h"

#include "llvm/Support/Unicode.h"

namespace tftidy {
namespace {

// The measures of the style sheet's 12-pixel monospace font.
constexpr double columnPixels = 7.3;
constexpr int linePixels = 16;
constexpr int padding = 9;

/// The end of a name says more than its scopes do.
std::string labelOf(llvm::StringRef line) {
  constexpr std::size_t longest = 36;
  if (line.size() > 2 && line.starts_with("'") && line.ends_with("'"))
    line = line.drop_front().drop_back();
  if (line.size() <= longest)
    return printable(line);
  return "…" + printable(line.take_back(longest - 1).drop_while(continuesCharacter));
}

Point sizeOf(const Neighbourhood::Node &node) {
  int columns = 0;
  for (const std::string &line : node.lines) {
    std::string label = labelOf(line);
    int width = llvm::sys::unicode::columnWidthUTF8(label);
    columns = std::max(columns, width < 0 ? static_cast<int>(label.size()) : width);
  }
  return {static_cast<int>(columns * columnPixels) + (2 * padding),
          (static_cast<int>(node.lines.size()) * linePixels) + padding};
}

void writeRoute(llvm::raw_ostream &os, const Layout::Route &route) {
  Point from = route.points.front();
  os << "<path class=\"" << toString(route.kind) << "\" d=\"M" << from.x << ' ' << from.y;
  for (Point to : llvm::drop_begin(route.points)) {
    int bend = (from.y + to.y) / 2;
    os << 'C' << from.x << ' ' << bend << ' ' << to.x << ' ' << bend << ' ' << to.x << ' ' << to.y;
    from = to;
  }
  os << "\"/>";
  if (route.shape.empty())
    return;
  Point start = route.points[0];
  Point next = route.points[1];
  os << R"(<text class="shape" x=")" << (start.x + next.x) / 2 << "\" y=\""
     << (start.y + next.y) / 2 << "\">" << route.shape << "</text>";
}

void writeNode(llvm::raw_ostream &os, const Neighbourhood::Node &node, llvm::StringRef role,
               Point corner, Point size) {
  os << "<g class=\"" << role << "\" transform=\"translate(" << corner.x << ' ' << corner.y
     << ")\"><title>";
  llvm::interleave(node.lines, os, [&](llvm::StringRef line) { os << Markup{line}; }, "\n");
  os << "</title>";
  if (node.hasHiddenEdges)
    os << R"(<rect x="3" y="3" width=")" << size.x << "\" height=\"" << size.y << "\"/>";
  os << "<rect width=\"" << size.x << "\" height=\"" << size.y << "\"/>";
  for (auto [index, line] : llvm::enumerate(node.lines))
    os << "<text x=\"" << size.x / 2 << "\" y=\"" << (index + 1) * linePixels << "\">"
       << Markup{labelOf(line)} << "</text>";
  os << "</g>";
}

} // namespace

void writeSvg(llvm::raw_ostream &os, const Neighbourhood &drawing) {
  auto sizes = llvm::map_to_vector(drawing.nodes, sizeOf);
  Layout layout = Layout::of(drawing, sizes);
  os << R"(<svg role="img" aria-label="The nodes behind this finding" width=")" << layout.size.x
     << "\" height=\"" << layout.size.y << "\" viewBox=\"0 0 " << layout.size.x << ' '
     << layout.size.y << "\">";
  for (const Layout::Route &route : layout.routes)
    writeRoute(os, route);
  for (auto [index, node] : llvm::enumerate(drawing.nodes))
    writeNode(os, node,
              index == 0     ? "at"
              : node.isFocus ? "related"
                             : "near",
              layout.corners[index], sizes[index]);
  os << "</svg>";
}

} // namespace tftidy
