#pragma once

#include "diagnostics/FixRequest.h"
#include "fixer/Verdict.h"
#include "fixer/migration/MigrationRewriter.h"

namespace tftidy {

/// What would come of a repair.
struct FixPlan {
  FixVerdict verdict;
  std::string description; ///< An imperative: "remove the attribute 'x'".
};

llvm::SmallVector<const Node *> nodesOf(const FixRequest &repair, const Graph &graph);

/// Plans the repairs of one graph, and then makes those that the caller accepts.
class Fixer {
public:
  Fixer(Analyses &analyses, OpTable &ops, mlir::MLIRContext *context)
      : analyses(analyses), ops(ops), context(context) {}

  /// Changes nothing.
  FixPlan plan(const FixRequest &repair);

  /// The patch that would make just this repair, which was not refused, in a graph that has no
  /// references. Changes nothing.
  std::unique_ptr<Patch> draft(const FixRequest &repair);

  /// Makes repairs that were not refused and that are no migrations. The view is then invalid.
  void repair(llvm::ArrayRef<const FixRequest *> repairs);
  /// Makes migrations that were not refused. The view is then invalid.
  std::vector<Renaming> migrate(llvm::ArrayRef<const FixRequest *> repairs);
  /// What the owner should know about the migrations that were made, though they keep the results.
  llvm::ArrayRef<std::string> caveats() const { return notes; }

private:
  Analyses &analyses;
  OpTable &ops;
  mlir::MLIRContext *context;
  std::vector<std::string> notes;
};

/// Removes each attribute that holds a default that the target release has too, and those that it
/// lacks and that change no result; and `validate_shape` from assignments to resources, if
/// `dropsShapeChecks`. Returns how many nodes changed. The view is then invalid.
std::size_t stripNewerAttributes(Analyses &analyses, mlir::MLIRContext *context,
                                 bool dropsShapeChecks);

} // namespace tftidy
