#pragma once

#include "diagnostics/Finding.h"
#include "importers/Model.h"

namespace tftidy {

/// Gives the first findings of each rule a drawing of their nodes and the nearest others.
void addDrawings(FileReport &report, Model &model);

} // namespace tftidy
