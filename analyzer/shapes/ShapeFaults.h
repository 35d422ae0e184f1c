#pragma once

#include "analyzer/shapes/ShapeInference.h"

#include <optional>

namespace tftidy {

/// The shapes that do not fit, and what comes of each.
///
/// What is known in full shows whether there is any. Only then are shapes inferred again, with no
/// more than TensorFlow's importer knows, to tell which of them it would meet.
class ShapeFaults {
public:
  enum class Outcome : std::uint8_t {
    Refused,   ///< TensorFlow does not import the graph, or does not load the function.
    FailsStep, ///< The step that the user names, or an MLIR function, is sure to fail.
    MayFail,   ///< The node fails if it runs with these shapes.
  };

  struct Entry {
    const NodeFault *fault;
    Outcome outcome;
  };

  explicit ShapeFaults(Analyses &analyses);

  /// Those that are refused come first.
  llvm::ArrayRef<Entry> all() const { return entries; }
  /// Null if the node has none.
  const Entry *at(const Node &node) const;
  /// Those that TensorFlow refuses.
  llvm::ArrayRef<StaleAnnotation> staleAnnotations() const;

private:
  void add(const NodeFault &fault, Outcome outcome);

  std::optional<ShapeInference> importer;
  std::vector<Entry> entries;
  llvm::DenseMap<const Node *, std::size_t> byNode;
};

} // namespace tftidy
