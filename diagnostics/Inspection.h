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

/// A signature's input or output, or a variable.
struct TensorSummary {
  std::string key;
  std::string tensor; ///< Its name in the graph; empty for a variable or a composite tensor.
  std::string dtype;  ///< Empty if it is unknown.
  /// Nothing if the rank is unknown. A size that is unknown is negative.
  std::optional<std::vector<std::int64_t>> shape;
  std::optional<std::uint64_t> bytes = std::nullopt; ///< Of a variable, if that is known.
  bool isSparse = false;
  bool hasDefault = false;
};

/// "[3, ?]", or "unknown".
std::string formatShape(const std::optional<std::vector<std::int64_t>> &sizes);
/// "float32 [3, ?]".
std::string formatType(const TensorSummary &tensor);

struct SignatureSummary {
  std::string name;
  std::string method;
  std::vector<TensorSummary> inputs;
  std::vector<TensorSummary> outputs;
};

/// What the clients and the servers of a model need to know.
struct Overview {
  struct CustomOp {
    std::string name;
    std::string package; ///< Empty if it is unknown.
  };

  std::vector<std::string> tags;
  std::vector<SignatureSummary> signatures;
  std::vector<TensorSummary> variables;
  std::vector<std::string> assets;
  std::vector<CustomOp> customOps;
  /// The releases of TensorFlow that can load it, given its custom ops. Oldest first.
  std::vector<std::string> releases;
  std::string releaseRanges; ///< The same in words: "1.15, 2.1 and later".
};

struct ProgramFacts {
  std::string metaGraph;
  std::vector<StepFacts> steps;
  std::vector<ResourceFacts> resources;
  std::vector<ResourceFacts::Alias> untraced; ///< The handles that may name anything.
  std::vector<GroupFacts> groups;             ///< Those with several members.
  /// Of each tensor outside functions, if they were asked for.
  std::optional<std::vector<ShapeFacts>> shapes = std::nullopt;
  Overview overview = {};
  std::string path = {}; ///< Of its file, if the inspection is of a server's base folder.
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
