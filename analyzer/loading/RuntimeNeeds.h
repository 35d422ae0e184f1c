#pragma once

#include "analyzer/Analyses.h"
#include "ops/History.h"

#include "llvm/ADT/MapVector.h"

namespace tftidy {

/// What a graph needs of the TensorFlow that loads it, and that not every release has.
class RuntimeNeeds {
public:
  struct Need {
    enum class Kind : std::uint8_t {
      Op,
      CpuKernel, ///< For the op, or for the dtype `value`.
      Attribute,
      AttributeDefault, ///< The node leaves the attribute out.
      AttributeValue,
      Dtype,
      GraphVersion,
    };

    Kind kind;
    std::string attribute;
    std::string value;
    history::ReleaseSet metBy;
    /// For an attribute: no node would compute anything else without it.
    bool isDispensable = false;
    /// The nodes that need it, which have one op. There are none for a graph's version.
    std::vector<const Node *> nodes = {};

    /// The releases that refuse the graph for this. The others may still fail to run a node.
    history::ReleaseSet refusedBy() const;
    /// True if the op once had a kernel, and now has none on any device.
    bool isOfLostKernels() const {
      return kind == Kind::CpuKernel && nodes.front()->op->kernels.empty();
    }
  };

  explicit RuntimeNeeds(Analyses &analyses);

  llvm::ArrayRef<Need> all() const { return needs; }
  /// The ops that no release has, with the nodes that use them.
  const llvm::MapVector<const OpDef *, std::vector<const Node *>> &customOps() const {
    return custom;
  }
  /// The releases that load the graph, given its custom ops.
  history::ReleaseSet loadedBy() const;

private:
  std::vector<Need> needs;
  llvm::MapVector<const OpDef *, std::vector<const Node *>> custom;
};

/// A dtype as the history spells it: "FLOAT". Empty if it is none of TensorFlow's.
std::string historyName(mlir::Type dtype);

/// True if the node would compute the same if it lacked an attribute that it has.
bool isDispensable(const Node &node, mlir::NamedAttribute attribute);

} // namespace tftidy
