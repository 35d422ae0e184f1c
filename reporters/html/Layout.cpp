// The usual layered layout, at its plainest: a drawing has a dozen nodes.

#include "reporters/html/Layout.h"

#include <set>

namespace tftidy {
namespace {

constexpr int margin = 8;
constexpr int gapAcross = 18;
constexpr int gapDown = 40;

/// A node, or the room that a long edge takes in a row that it passes.
struct Cell {
  Point size;
  std::size_t row = 0;
  Point corner;
  std::vector<std::size_t> neighbours;

  int middle() const { return corner.x + (size.x / 2); }
};

/// The cells that an edge joins and passes, from the top.
struct Chain {
  Neighbourhood::Edge::Kind kind;
  std::vector<std::size_t> cells;
  bool isUpward = false;
  std::string shape;
};

class Arranger {
public:
  Arranger(const Neighbourhood &drawing, llvm::ArrayRef<Point> sizes) {
    for (Point size : sizes)
      cells.push_back({.size = size});
    std::set<std::tuple<std::size_t, std::size_t, Neighbourhood::Edge::Kind>> seen;
    for (const auto &[from, to, kind, shape] : drawing.edges)
      if (from != to && seen.emplace(from, to, kind).second)
        addEdge(from, to, kind, shape);
  }

  Layout arrange() {
    std::size_t nodeCount = cells.size();
    assignRows();
    for (Chain &chain : chains)
      addPassages(chain);
    Layout layout{.size = place()};
    for (const Cell &cell : llvm::ArrayRef(cells).take_front(nodeCount))
      layout.corners.push_back(cell.corner);
    for (const Chain &chain : chains)
      layout.routes.push_back(routeOf(chain));
    return layout;
  }

private:
  bool leadsTo(std::size_t from, std::size_t to) const {
    std::set<std::size_t> reached{from};
    for (std::size_t before = 0; std::exchange(before, reached.size()) < reached.size();)
      for (const Chain &chain : chains)
        if (reached.contains(chain.cells.front()))
          reached.insert(chain.cells.back());
    return reached.contains(to);
  }

  void addEdge(std::size_t from, std::size_t to, Neighbourhood::Edge::Kind kind,
               const std::string &shape) {
    bool isUpward = leadsTo(to, from);
    chains.push_back({kind, {isUpward ? to : from, isUpward ? from : to}, isUpward, shape});
  }

  /// Each node goes as low as it can, which keeps a constant beside its user.
  void assignRows() {
    std::vector<std::size_t> heights(cells.size());
    for (std::size_t round = 0; round < cells.size(); ++round)
      for (const Chain &chain : chains)
        heights[chain.cells[0]] = std::max(heights[chain.cells[0]], heights[chain.cells[1]] + 1);
    rows.resize(cells.empty() ? 0 : *llvm::max_element(heights) + 1);
    for (auto [cell, height] : llvm::zip_equal(cells, heights))
      cell.row = rows.size() - 1 - height;
    // Then one that has no user in the drawing moves up to its inputs.
    for (auto [index, cell] : llvm::enumerate(cells)) {
      if (heights[index] == 0) {
        cell.row = 0;
        for (const Chain &chain : chains)
          if (chain.cells[1] == index)
            cell.row = std::max(cell.row, cells[chain.cells[0]].row + 1);
      }
      rows[cell.row].push_back(index);
    }
  }

  void addPassages(Chain &chain) {
    for (std::size_t row = cells[chain.cells.front()].row + 1; row < cells[chain.cells.back()].row;
         ++row) {
      chain.cells.insert(std::prev(chain.cells.end()), cells.size());
      rows[row].push_back(cells.size());
      cells.push_back({.row = row});
    }
    for (auto [upper, lower] : llvm::zip(chain.cells, llvm::drop_begin(chain.cells))) {
      cells[upper].neighbours.push_back(lower);
      cells[lower].neighbours.push_back(upper);
    }
  }

  /// Puts each cell as near to the mean of its neighbours as the others in its row allow.
  void align(std::vector<std::size_t> &row) {
    std::map<std::size_t, int> wanted;
    for (std::size_t index : row) {
      const Cell &cell = cells[index];
      int sum = 0;
      for (std::size_t other : cell.neighbours)
        sum += cells[other].middle();
      wanted[index] = cell.neighbours.empty() ? cell.middle() : sum / std::ssize(cell.neighbours);
    }
    llvm::stable_sort(row, [&](std::size_t a, std::size_t b) { return wanted[a] < wanted[b]; });
    int right = 0;
    int drift = 0;
    for (std::size_t index : row) {
      Cell &cell = cells[index];
      cell.corner.x = wanted[index] - (cell.size.x / 2);
      if (index != row.front())
        cell.corner.x = std::max(cell.corner.x, right + gapAcross);
      right = cell.corner.x + cell.size.x;
      drift += cell.middle() - wanted[index];
    }
    for (std::size_t index : row)
      cells[index].corner.x -= drift / std::ssize(row);
  }

  /// Returns the size of the whole.
  Point place() {
    constexpr int sweeps = 6;
    for (int sweep = 0; sweep < sweeps; ++sweep)
      for (std::vector<std::size_t> &row : rows)
        align(row);

    int left = INT_MAX;
    for (const Cell &cell : cells)
      left = std::min(left, cell.corner.x);
    Point end{0, margin};
    for (const std::vector<std::size_t> &row : rows) {
      int height = 0;
      for (std::size_t index : row)
        height = std::max(height, cells[index].size.y);
      for (std::size_t index : row) {
        Cell &cell = cells[index];
        cell.size.y = cell.size.y == 0 ? height : cell.size.y;
        cell.corner = {cell.corner.x - left + margin, end.y + ((height - cell.size.y) / 2)};
        end.x = std::max(end.x, cell.corner.x + cell.size.x);
      }
      end.y += height + gapDown;
    }
    return {end.x + margin, end.y - gapDown + margin};
  }

  /// Spreads the edges on one side of a cell over its width, in the order of their other ends.
  int portOf(const Chain &chain, bool isTop) const {
    auto endOf = [&](const Chain &c) { return isTop ? c.cells.front() : c.cells.back(); };
    auto keyOf = [&](const Chain &c) {
      return std::pair(cells[c.cells[isTop ? 1 : c.cells.size() - 2]].middle(), &c);
    };
    int before = 0;
    int total = 0;
    for (const Chain &other : chains) {
      total += endOf(other) == endOf(chain) ? 1 : 0;
      before += endOf(other) == endOf(chain) && keyOf(other) < keyOf(chain) ? 1 : 0;
    }
    const Cell &cell = cells[endOf(chain)];
    return cell.corner.x + (cell.size.x * (before + 1) / (total + 1));
  }

  Layout::Route routeOf(const Chain &chain) const {
    const Cell &top = cells[chain.cells.front()];
    std::vector<Point> points{{portOf(chain, /*isTop=*/true), top.corner.y + top.size.y}};
    for (std::size_t index : llvm::ArrayRef(chain.cells).drop_front().drop_back()) {
      const Cell &cell = cells[index];
      llvm::append_values(points, cell.corner, Point{cell.corner.x, cell.corner.y + cell.size.y});
    }
    points.push_back({portOf(chain, /*isTop=*/false), cells[chain.cells.back()].corner.y});
    if (chain.isUpward)
      std::ranges::reverse(points);
    return {chain.kind, points, chain.shape};
  }

  std::vector<Cell> cells;
  std::vector<Chain> chains;
  std::vector<std::vector<std::size_t>> rows;
};

} // namespace

Layout Layout::of(const Neighbourhood &drawing, llvm::ArrayRef<Point> sizes) {
  return Arranger(drawing, sizes).arrange();
}

} // namespace tftidy
