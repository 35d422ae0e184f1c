#pragma once

#include "analyzer/state/Resources.h"

#include "llvm/ADT/DenseSet.h"

namespace tftidy {

/// What each node does with the buffer of a ref variable that it takes as a value.
///
/// Many kernels hand their input on when they have nothing to do, such as a `Transpose` that keeps
/// the order. Constant operands and the variable's shape often tell whether a node is such a case.
class BufferForwarding {
public:
  explicit BufferForwarding(Analyses &analyses) : analyses(analyses) {}

  /// The input whose whole buffer output 0 is sure to be, perhaps under another shape. Identities
  /// and control flow are left to `forwardsInput`.
  std::optional<unsigned> reshapedInput(const Node &node);
  /// True if the node is sure to hand the buffer on without looking at it, in either way.
  bool passesOn(const Node &node, unsigned index) {
    return forwardsInput(node, index) || reshapedInput(node) == index;
  }
  /// The input that an op which may have nothing to do works on. Its numbers affect nothing but the
  /// numbers of the outputs.
  static std::optional<unsigned> dataInput(const Node &node);

  BufferUse useOf(const Node &node, unsigned index);

private:
  /// Nothing if that shows only when the node runs.
  std::optional<bool> takesShortcut(const Node &node);
  std::optional<llvm::ArrayRef<std::int64_t>> fixedShapeOf(const Value &view);
  void findResizedVariables();

  Analyses &analyses;
  /// Found on first use. It holds null if some assignment could not be traced to its variable.
  std::optional<llvm::DenseSet<const Resource *>> resized;
};

/// The elements of a constant that `value` is a copy of; null if it is none.
mlir::DenseElementsAttr constantElementsOf(const Value &value);

} // namespace tftidy
