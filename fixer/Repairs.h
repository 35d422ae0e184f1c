// The repairs that change a few nodes: all but migration.
#pragma once

#include "fixer/Fixer.h"

namespace tftidy {

Plan planRepair(const Repair &repair, Analyses &analyses);
void addRepair(const Repair &repair, Analyses &analyses, OpTable &ops, Patch &patch);

} // namespace tftidy
