// Changes to a graph, in the terms of its view. Making a patch changes nothing; applying it does.
#pragma once

#include "analyzer/Analyses.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"
#include "mlir/IR/Builders.h"

#include <vector>

namespace tftidy {

struct NodeEdit;

/// A node of the graph, as the patch leaves it, or one that the patch adds.
struct NodeRef {
  NodeRef() = default;
  NodeRef(const Node *node) : existing(node) {}
  NodeRef(const NodeEdit *edit) : added(edit) {}

  bool operator==(const NodeRef &) const = default;

  const Node *existing = nullptr;
  const NodeEdit *added = nullptr;
};

struct OutputRef {
  OutputRef() = default;
  OutputRef(NodeRef node, unsigned port = 0) : node(node), port(port) {}
  OutputRef(const Value &value) : node(value.node), port(value.port) {}

  bool operator==(const OutputRef &) const = default;

  NodeRef node;
  unsigned port = 0;
};

/// Where an edit stands in relation to its anchor.
enum class InsertionPoint : std::uint8_t { Instead, Before, After };

/// A node as it is to be.
struct NodeEdit {
  /// The node that it changes; or, if it is new, the one that it stands beside.
  const Node *anchor;
  InsertionPoint side;
  std::uint32_t index; ///< In `Patch::drafts`.

  std::optional<llvm::StringRef> name;
  llvm::StringRef op;
  llvm::StringRef device;
  mlir::NamedAttrList attributes;
  llvm::StringRef plainClass; ///< As `plainClassOf` gives it.
  llvm::SmallVector<OutputRef, 2> inputs;
  /// In addition to those that a changed node has.
  llvm::SmallVector<NodeRef, 1> controls;
  /// Where the file has only dtypes, shapes and subtypes are dropped.
  llvm::SmallVector<mlir::Type, 1> outputs;

  bool isNew() const { return side != InsertionPoint::Instead; }
  OutputRef output(unsigned port = 0) const {
    return isNew() ? OutputRef(this, port) : OutputRef(anchor, port);
  }
};

class Patch {
public:
  Patch(Analyses &analyses, mlir::MLIRContext *context);

  /// The node as it is to be, which starts as it is now. Its edges follow it if it is renamed.
  NodeEdit &edit(const Node &node);
  /// A node with `anchor`'s name and then `suffix`, or as near as is free. Those beside one anchor
  /// stand in the order in which they were added.
  NodeEdit &add(const Node &anchor, InsertionPoint side, llvm::StringRef suffix,
                llvm::StringRef op);
  /// Renames `node` with `suffix`, and adds a node after it that takes over its name.
  NodeEdit &addHeir(const Node &node, llvm::StringRef suffix, llvm::StringRef op);

  /// Sets a dtype attribute, if the graph's form spells them out or the node has it already.
  void setDtype(NodeEdit &edit, llvm::StringRef attribute, mlir::Type dtype);

  /// Makes a reference name `target` instead, or removes it if there is none.
  void redirect(const Reference &reference, std::optional<OutputRef> target) {
    references[&reference] = target;
  }

  std::optional<llvm::StringRef> nameOf(NodeRef node) const;
  const NodeEdit *editOf(const Node &node) const { return edits[node]; }
  llvm::StringRef keep(llvm::StringRef text) { return builder.getStringAttr(text); }
  bool empty() const { return drafts.empty() && references.empty(); }

  const Graph &graph;
  mlir::Builder builder;
  std::vector<const NodeEdit *> drafts;
  llvm::MapVector<const Reference *, std::optional<OutputRef>> references;

private:
  NodeEdit &newEdit(const Node &anchor, InsertionPoint side);
  std::optional<llvm::StringRef> freeName(const Node &anchor, llvm::StringRef suffix);

  Analyses &analyses;
  llvm::SpecificBumpPtrAllocator<NodeEdit> storage;
  NodeMap<NodeEdit *> edits;
  /// The new names, and the number to try next after each.
  BodyMap<llvm::StringMap<unsigned>> addedNames;
};

/// False for the nodes of dialects that a patch cannot change.
bool canEdit(const Node &node);

/// Changes the module that the patch's graph is a view of, which leaves that view invalid.
void apply(const Patch &patch);

} // namespace tftidy
