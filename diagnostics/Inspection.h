// What the analyses found in a model, as plain data. As in a finding, strings hold the model's own
// bytes.
#pragma once

#include "diagnostics/Finding.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tftidy {

/// A node or a tensor.
struct Mention {
  ModelLocation place;
  std::string label; ///< As a message would name it.
};

struct StepFacts {
  llvm::StringRef kind;
  std::string name;
  std::vector<Mention> roots;
};

struct ResourceFacts {
  struct Alias {
    Mention tensor;
    std::uint32_t port;
    bool isCertain; ///< False if the tensor may name something else.
  };
  struct Access {
    Mention node;
    llvm::StringRef effect;
    bool isWrite;
    bool isCertain;
  };

  std::string label;
  // Each of these is empty if it is unknown.
  std::string sharedName;
  std::string container;
  std::string device;
  std::string dtype;
  std::string shape;

  std::vector<Mention> declarations;
  std::vector<Alias> aliases; ///< The handles and refs that may name it.
  std::vector<Access> accesses;
};

struct GroupFacts {
  std::string device; ///< Empty if the members ask for none, or are in conflict.
  bool isInConflict;
  std::vector<Mention> members;
};

struct ShapeFacts {
  std::string tensor; ///< "dense/BiasAdd:0".
  /// Nothing if the rank is unknown. A size that is unknown is negative.
  std::optional<std::vector<std::int64_t>> sizes;
};

struct ProgramFacts {
  std::string metaGraph;
  std::vector<StepFacts> steps;
  std::vector<ResourceFacts> resources;
  std::vector<ResourceFacts::Alias> untraced; ///< The handles that may name anything.
  std::vector<GroupFacts> groups;             ///< Those with several members.
  /// Of each tensor outside functions, if they were asked for.
  std::optional<std::vector<ShapeFacts>> shapes = std::nullopt;
};

struct Inspection {
  std::string path;
  std::vector<ProgramFacts> programs;
};

/// Some nodes of a model, and the edges among them.
struct Neighbourhood {
  struct Node {
    std::vector<std::string> lines;
    bool isFocus;
    bool hasHiddenEdges;
  };
  struct Edge {
    enum class Kind : std::uint8_t { Value, Handle, Control, Colocation };
    std::size_t from;
    std::size_t to;
    Kind kind;
    std::string shape = {}; ///< Of the tensor on the edge; empty if its rank is unknown.
  };

  std::vector<Node> nodes;
  std::vector<Edge> edges;
};

inline llvm::StringRef toString(Neighbourhood::Edge::Kind kind) {
  constexpr llvm::StringLiteral names[] = {"value", "handle", "control", "colocation"};
  return names[static_cast<std::size_t>(kind)];
}

} // namespace tftidy
