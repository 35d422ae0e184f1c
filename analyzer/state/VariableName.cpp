#include "analyzer/state/VariableName.h"

#include "analyzer/placement/ClassAttribute.h"

#include "llvm/ADT/SetVector.h"

namespace tftidy {

llvm::SmallVector<llvm::StringRef, 1> possibleNamesOf(const Node &variable, const Traits &traits) {
  if (llvm::StringRef shared = variable.stringAttribute("shared_name"); !shared.empty())
    return {shared};
  if (traits.namesAreKeys)
    return {variable.name};

  llvm::SmallSetVector<llvm::StringRef, 1> names(llvm::from_range,
                                                 ClassAttribute::of(variable).targets);
  if (names.empty() && !variable.outputs.empty())
    for (const Use &use : variable.outputs.front().uses)
      if (use.node->op->name == "Identity" && names.empty())
        names.insert_range(ClassAttribute::of(*use.node).targets);
  if (names.empty() && variable.hasName)
    names.insert(variable.name);
  return names.takeVector();
}

} // namespace tftidy
