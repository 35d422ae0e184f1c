#pragma once

#include "diagnostics/FixReport.h"
#include "fixer/migration/StaleReads.h"
#include "fixer/migration/StateGroups.h"
#include "fixer/patch/Patch.h"
#include "ops/OpTable.h"

namespace tftidy {

/// Turns groups of ref state into resources. `docs/fixing.md` describes the rewrite.
class MigrationRewriter {
public:
  /// `isChosen` is by group id. No chosen group may have been refused.
  MigrationRewriter(Analyses &analyses, OpTable &ops, Patch &patch, std::vector<bool> isChosen);

  std::vector<Renaming> run();
  /// The same where only `group` is chosen and there are no references, at a cost that does not
  /// depend on the rest of the graph.
  void runOn(const StateGroup &group);
  /// What the owner should know about a migration that keeps the results. `run` finds them.
  llvm::ArrayRef<std::string> caveats() const { return notes; }

private:
  void convert(llvm::ArrayRef<const Node *> inTopologicalOrder);
  bool isMigrated(const Node &node) const;
  bool isMigrated(ResourceSet variables) const;

  // The nodes that make, pass on or want refs. In Members.cpp.
  void convertMember(const Node &node);
  void convertVariable(const Node &node, NodeEdit &edit);
  void copyIfShared(const Node &assign, NodeEdit &edit);
  void giveFirstValue(const Node &temporary);
  void convertSelect(const Node &node, NodeEdit &edit);
  void keepValueUnderOldName(const Node &node, bool isWriter);
  OutputRef handleOfRef(const Value &ref);
  OutputRef valueOfRef(const Value &ref);
  mlir::Type handleType(const Value &ref);
  const OpDef &counterpartOf(const OpDef &op);
  void redirectReferences();
  /// Adds a read for each ref of these nodes that could be fetched, and has none.
  std::vector<Renaming> renameOutputs(llvm::ArrayRef<const Node *> nodes);
  void listRenamings(const Node &node, std::vector<Renaming> &renamings);

  // The nodes that take refs, or what is read from them, as values. In Readers.cpp.
  void convertUses(const Node &user);
  bool canTakeHandle(const Node &user);
  /// The same, and no read of the variable need run first.
  bool readsOnlyHandle(const Node &user);
  bool readInPlace(const Node &user);
  void readBefore(const Node &user, unsigned index);
  OutputRef handleOf(const Value &value);
  llvm::ArrayRef<NodeRef> waitsOf(const Node &user);

  // The form that a variable's gathers get. In Gathers.cpp.
  static bool gathersRows(const Node &node);
  static bool isSparseLookup(const Node &gather);
  bool usesResourceGather(const Resource &variable);

  void noteBypassedPlaceholder(const Node &user, const Value &view);
  bool mayChangeShape(const Value &view);
  NodeRef gateOn(const Node &user, const Value &value);

  NodeEdit &addRead(NodeEdit &read, OutputRef handle, const Value &like);
  NodeEdit &addOp(const Node &anchor, InsertionPoint side, llvm::StringRef op,
                  llvm::ArrayRef<OutputRef> inputs, llvm::ArrayRef<mlir::Type> outputs,
                  mlir::Type dtype);
  NodeEdit &addConstant(const Node &anchor, InsertionPoint side, mlir::DenseElementsAttr value);

  Analyses &analyses;
  OpTable &ops;
  Patch &patch;
  const StateGroups &groups;
  const Aliases &aliases;
  StaleReads &staleReads;
  std::vector<bool> isChosen;
  mlir::Type resourceDtype;

  /// For a ref, its handle; for a view, the handle that has been led to the same place.
  llvm::DenseMap<const Value *, OutputRef> handles;
  /// The read that gives the value of a ref as soon as its node has run.
  llvm::DenseMap<const Value *, OutputRef> plainReads;
  llvm::DenseMap<const OpDef *, const OpDef *> counterparts;
  llvm::DenseMap<std::pair<const Resource *, const Body *>, bool> changesShape;
  llvm::DenseMap<const Resource *, bool> gatherForms;
  /// The views whose way from the variable has been searched for a placeholder.
  llvm::DenseSet<const Value *> traced;
  std::vector<std::string> notes;
  /// What the reads of the user that is being converted wait for.
  std::optional<llvm::SmallVector<NodeRef>> waits;
};

} // namespace tftidy
