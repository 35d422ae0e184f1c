// Colocation groups, formed as TensorFlow's placer forms them: first along ref and resource edges,
// where the state's device overrides its user's, and then by `_class`, where nothing is overridden.
// It mirrors common_runtime/colocation_graph.cc, and is a union-find with path halving.
#pragma once

#include "analyzer/Analyses.h"

namespace tftidy {

/// A device name merged from the requests of several nodes.
struct DeviceRequest {
  DeviceSpec spec;
  /// The node that each part of the name comes from.
  std::array<const Node *, DeviceSpec::PartCount> askers = {};

  /// The node that gives the most specific part; null if the name is open.
  const Node *mainAsker() const;
};

/// Why two nodes must be on one device.
struct ColocationConstraint {
  enum class Kind : std::uint8_t {
    Edge,  ///< `node` takes a ref or a handle from `target`.
    Class, ///< `node` has a `_class` entry `label`, which `target` has too or is named.
  };

  Kind kind;
  const Node *node;
  const Node *target;
  llvm::StringRef label;
};

class Colocation {
public:
  /// `tie` joins two sets of nodes that ask for different devices.
  struct Conflict {
    ColocationConstraint tie;
    const Node *first;
    const Node *second;
    DeviceSpec::Part part;
    /// True if both nodes hold state, whose device nothing can override.
    bool isBetweenResources;
  };

  /// `node` asks for one device, and will run on that of `winner`, as it takes its state.
  struct Override {
    const Node *node;
    const Node *winner;
  };

  /// A `_class` entry that names no node.
  struct DanglingTarget {
    const Node *node;
    llvm::StringRef target;
  };

  explicit Colocation(Analyses &analyses);

  /// The root of the node's group.
  const Node &leaderOf(const Node &node) const { return *graph.nodes[parent[node.id]]; }
  /// What the node's group asks for. If that is in conflict, what the node itself does.
  DeviceSpec deviceOf(const Node &node) const;
  /// Null if the group asks for nothing, or is in conflict.
  const DeviceRequest *requestOf(const Node &node) const;
  bool isInConflict(const Node &node) const { return groups[parent[node.id]].isInConflict; }

  /// At most one for each group.
  llvm::ArrayRef<Conflict> conflicts() const { return conflicting; }
  llvm::ArrayRef<Override> overrides() const { return overridden; }
  llvm::ArrayRef<DanglingTarget> danglingTargets() const { return dangling; }

  /// The ties that lead from one member of a group to another.
  std::vector<ColocationConstraint> chain(const Node &from, const Node &to);

private:
  struct Group {
    const DeviceRequest *requested = nullptr;
    const DeviceRequest *resource = nullptr;
    bool isInConflict = false;
  };

  void addRequest(const Node &node);
  void tieAlongEdges(const Node &node);
  void tieByClass(const Body &body, Analyses &analyses);
  void join(const ColocationConstraint &tie);
  bool checkAgreement(const ColocationConstraint &tie, const DeviceRequest *first,
                      const DeviceRequest *second, bool isBetweenResources);
  const DeviceRequest *merge(const DeviceRequest *first, const DeviceRequest *second);
  std::uint32_t find(std::uint32_t id);

  const Graph &graph;
  llvm::BumpPtrAllocator storage;
  std::vector<std::uint32_t> parent;
  std::vector<Group> groups; ///< Valid at each leader's id.
  std::vector<ColocationConstraint> spanningTies;
  llvm::DenseMap<const Node *, llvm::SmallVector<const ColocationConstraint *, 2>> tiesByNode;
  std::vector<Conflict> conflicting;
  std::vector<Override> overridden;
  std::vector<DanglingTarget> dangling;
};

} // namespace tftidy
