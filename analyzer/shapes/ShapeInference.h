#pragma once

#include "analyzer/Analyses.h"
#include "analyzer/shapes/FactsPool.h"
#include "analyzer/shapes/NodeFault.h"

namespace tftidy {

/// One run of shape inference over a whole program. Ask `Shapes` for shapes, and `ShapeFaults` for
/// what is wrong.
///
/// Each body is inferred once for what holds in all its calls, and once more for each distinct list
/// of arguments that it is called with, within a budget that is linear in the program's size.
class ShapeInference {
public:
  ShapeInference(Analyses &analyses, Knowledge knowledge);

  const TensorFacts &factsOf(const Value &value) const { return *facts[value]; }
  /// At most one for each node.
  llvm::ArrayRef<NodeFault> faults() const { return nodeFaults; }
  llvm::ArrayRef<StaleAnnotation> staleAnnotations() const { return stale; }
  /// True if nothing that was inferred or stated disagrees with anything else.
  bool isConsistent() const { return nodeFaults.empty() && stale.empty() && !hasOtherConflicts; }
  /// True if it knows all that the importer does, and so has met each fault that the importer
  /// would.
  bool coversImporter() const { return !mayMissFaults; }

private:
  class Solver;

  FactsPool pool;
  ValueMap<const TensorFacts *> facts;
  std::vector<NodeFault> nodeFaults;
  std::vector<StaleAnnotation> stale;
  bool hasOtherConflicts = false;
  bool mayMissFaults = false;
};

} // namespace tftidy
