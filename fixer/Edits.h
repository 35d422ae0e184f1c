// What a rule writes its fix with.
#pragma once

#include "fixer/Fixer.h"

namespace tftidy {

/// What an edit is given. The graph may be a new view of the one that the rule saw, so an edit
/// captures only plain data, and takes its nodes from here.
struct EditContext {
  llvm::ArrayRef<const Node *> nodes; ///< Those that the rule named with the fix.
  Patch &patch;
  OpTable &ops;
};

using Edit = std::function<void(const EditContext &)>;

/// The edit that makes one change to each of the fix's nodes.
Edit editEach(std::function<void(NodeEdit &, mlir::Builder &)> change);

Edit clearDevice();
Edit removeAttribute(llvm::StringRef name);
/// Either entry may be empty, to only add or only remove one.
Edit replaceClassEntry(llvm::StringRef before, llvm::StringRef after);

/// `ends` are pairs of nodes, of which the second is to wait for the first.
FixPlan planControlEdges(llvm::ArrayRef<const Node *> ends, Analyses &analyses);
void addControlEdges(const EditContext &context);

} // namespace tftidy
