// A guard is the set of branches that must have been taken for a node to run alive.
#pragma once

#include "prover/terms/Terms.h"

namespace tftidy::prover {

Term conjoin(Term first, Term second, Terms &terms);
/// The branches that both have.
Term commonPart(Term first, Term second, Terms &terms);
/// Without the branches taken in the loop of that name.
Term outsideLoop(Term guard, Term loop, Terms &terms);

/// True if the guards need different ports of one predicate. Within a loop, that holds for one
/// iteration.
bool exclude(Term first, Term second, const Terms &terms);
/// The same, by a branch that is outside all loops, and so for all iterations.
bool excludeForWholeStep(Term first, Term second, const Terms &terms);

} // namespace tftidy::prover
