// The parts of `inspect` that look at one program.
#pragma once

#include "analyzer/Analyses.h"
#include "diagnostics/Inspection.h"

namespace tftidy {

ProgramFacts factsOf(Analyses &analyses);
Overview overviewOf(Analyses &analyses);
std::vector<ShapeFacts> shapesOf(Analyses &analyses);

/// Adds `focus`, and the nodes within `radius` edges of it, up to `mostNodes` in all.
void addSurroundings(Neighbourhood &drawing, llvm::ArrayRef<const Node *> focus, unsigned radius,
                     Analyses &analyses, std::size_t mostNodes);

} // namespace tftidy
