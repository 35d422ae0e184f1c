// Where the resource form of an op does not do what its ref form does.
#pragma once

#include "analyzer/Analyses.h"
#include "analyzer/state/Resource.h"

#include <string>

namespace tftidy {

/// How a migration of the ref variable may change a result for such a reason; empty if it cannot.
std::string kernelDifferenceOf(const Resource &variable, Analyses &analyses);

/// True for a scatter that holds the variable's exclusive lock, which its resource form does not.
bool losesLock(const Node &writer);

} // namespace tftidy
