#include "analyzer/state/VariableName.h"

#include "analyzer/placement/ClassAttribute.h"
#include "analyzer/structure/Names.h"

#include "llvm/ADT/SetVector.h"

namespace tftidy {

llvm::SmallVector<llvm::StringRef, 1> possibleNamesOf(const Node &variable, Analyses &analyses) {
  if (llvm::StringRef shared = variable.stringAttribute("shared_name"); !shared.empty())
    return {shared};
  if (analyses.graph.traits.namesAreKeys)
    return {variable.name};

  llvm::SmallSetVector<llvm::StringRef, 1> names(llvm::from_range,
                                                 ClassAttribute::of(variable).targets);
  if (names.empty() && !variable.outputs.empty())
    for (const Use &use : variable.outputs.front().uses)
      if (use.node->is(ops::Identity) && names.empty())
        names.insert_range(ClassAttribute::of(*use.node).targets);
  // An optimiser's slot is colocated with its variable, and is not named after it.
  if (variable.hasName)
    names.remove_if([&](llvm::StringRef name) {
      const Node *other = analyses.get<Names>().find(*variable.body, name);
      return other && other != &variable && other->op->semantics.makes != StateKind::None;
    });
  if (names.empty() && variable.hasName)
    names.insert(variable.name);
  return names.takeVector();
}

} // namespace tftidy
