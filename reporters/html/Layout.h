#pragma once

#include "diagnostics/Inspection.h"

namespace tftidy {

struct Point {
  int x = 0;
  int y = 0;
};

/// Where the parts of a small drawing go. Edges run down the page, but for those that close a
/// cycle.
struct Layout {
  /// `sizes` has the width and height of each node.
  static Layout of(const Neighbourhood &drawing, llvm::ArrayRef<Point> sizes);

  struct Route {
    Neighbourhood::Edge::Kind kind;
    std::vector<Point>
        points; ///< From the border of one node to that of the other, round the rest.
    std::string shape;
  };

  Point size;
  std::vector<Point> corners; ///< The top left of each node.
  std::vector<Route> routes;  ///< Equal edges share one, and an edge to its own node has none.
};

} // namespace tftidy
