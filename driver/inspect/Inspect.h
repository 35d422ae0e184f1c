#pragma once

#include "diagnostics/Inspection.h"
#include "driver/settings/CheckOptions.h"

namespace tftidy {

/// What to draw: the nodes of one name, or those that the findings of a rule are about. With both,
/// only the findings that are about such a node count.
struct Focus {
  std::string node;
  std::string rule;
  unsigned radius = 1; ///< How many edges away from those nodes to go.
};

// In each, the rules that `options` selects play no part, and an error names the file.

llvm::Expected<Inspection> inspect(llvm::StringRef path, const CheckOptions &options);
/// The same, with the shape of each tensor outside functions.
llvm::Expected<Inspection> inspectWithShapes(llvm::StringRef path, const CheckOptions &options);
/// One for each meta graph.
llvm::Expected<std::vector<Overview>> overviewsOf(llvm::StringRef path,
                                                  const CheckOptions &options);
llvm::Expected<Neighbourhood> neighbourhoodOf(llvm::StringRef path, const Focus &focus,
                                              const CheckOptions &options);

} // namespace tftidy
