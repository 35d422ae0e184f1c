#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstdint>
#include <vector>

namespace tftidy {

using Vertex = std::uint32_t;

/// A directed graph over dense numbers, in compressed sparse row form for both directions.
class Digraph {
public:
  using AddEdge = llvm::function_ref<void(Vertex from, Vertex to)>;

  Digraph() = default;
  Digraph(std::size_t size, llvm::function_ref<void(AddEdge)> listEdges);

  std::size_t size() const { return forward.starts.size() - 1; }
  llvm::ArrayRef<Vertex> successors(Vertex vertex) const { return forward.of(vertex); }
  llvm::ArrayRef<Vertex> predecessors(Vertex vertex) const { return backward.of(vertex); }

  /// Every vertex, each after its predecessors, except over the edges that `ignore` picks and those
  /// that close a cycle. `onCycle` is told of cycles that share no vertex, each in the order of its
  /// edges.
  std::vector<Vertex> sort(llvm::function_ref<bool(Vertex from, Vertex to)> ignore = {},
                           llvm::function_ref<void(std::vector<Vertex>)> onCycle = {}) const;

private:
  struct Adjacency {
    std::vector<std::uint32_t> starts = {0};
    std::vector<Vertex> targets;

    llvm::ArrayRef<Vertex> of(Vertex vertex) const {
      return {targets.data() + starts[vertex], targets.data() + starts[vertex + 1]};
    }
  };

  Adjacency forward;
  Adjacency backward;
};

/// A breadth-first search that advances one edge at a time, so that two can make a bidirectional
/// search. Visits are stamped with a round number, so `restart` takes constant time.
class Walk {
public:
  enum class Direction : std::uint8_t { Forward, Backward };

  Walk(const Digraph &graph, Direction direction) : graph(graph), direction(direction) {}

  void restart();
  /// Adds `vertex` to the search, unless it has been seen.
  void visit(Vertex vertex);
  bool hasSeen(Vertex vertex) const { return visitedIn[vertex] == round; }
  llvm::ArrayRef<Vertex> seen() const { return queue; }

  /// The far end of the next edge, which the caller may `visit`; nothing when no edge is left.
  std::optional<Vertex> next();

private:
  const Digraph &graph;
  Direction direction;
  std::vector<std::uint32_t> visitedIn;
  std::uint32_t round = 0;
  std::vector<Vertex> queue;
  std::size_t expanded = 0;
  llvm::ArrayRef<Vertex> edges;
};

} // namespace tftidy
