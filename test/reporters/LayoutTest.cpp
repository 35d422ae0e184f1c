#include "reporters/html/Layout.h"

#include <gtest/gtest.h>

#include <random>

namespace tftidy {
namespace {

TEST(Layout, KeepsNodesApartAndInsideWhateverTheEdges) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    std::vector<Point> sizes(1 + (random() % 12));
    for (Point &size : sizes)
      size = {static_cast<int>(30 + (random() % 200)), static_cast<int>(25 + (random() % 40))};
    Neighbourhood drawing;
    for (unsigned count = random() % 24; count > 0; --count)
      drawing.edges.push_back({random() % sizes.size(), random() % sizes.size(), {}});

    Layout layout = Layout::of(drawing, sizes);
    for (auto [index, corner, size] : llvm::enumerate(layout.corners, sizes)) {
      ASSERT_TRUE(corner.x >= 0 && corner.y >= 0 && corner.x + size.x <= layout.size.x &&
                  corner.y + size.y <= layout.size.y);
      for (std::size_t other = 0; other < index; ++other) {
        Point at = layout.corners[other];
        ASSERT_TRUE(corner.x + size.x < at.x || at.x + sizes[other].x < corner.x ||
                    corner.y + size.y < at.y || at.y + sizes[other].y < corner.y);
      }
    }
  }
}

TEST(Layout, RunsEdgesDownButForTheOneThatClosesACycle) {
  Layout layout = Layout::of({.edges = {{0, 1, {}}, {0, 1, {}}, {1, 0, {}}}}, {{9, 9}, {9, 9}});
  ASSERT_EQ(layout.routes.size(), 2U);
  EXPECT_LT(layout.routes[0].points.front().y, layout.routes[0].points.back().y);
  EXPECT_GT(layout.routes[1].points.front().y, layout.routes[1].points.back().y);
}

} // namespace
} // namespace tftidy
