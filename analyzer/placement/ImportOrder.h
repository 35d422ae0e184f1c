#pragma once

#include "analyzer/Analyses.h"

namespace tftidy {

/// Every node, in the order in which TensorFlow's importer makes them: next is always the first in
/// the file whose inputs have been made. The nodes that a cycle holds up come last.
std::vector<const Node *> importOrder(Analyses &analyses);

} // namespace tftidy
