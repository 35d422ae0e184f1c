#pragma once

#include "analyzer/Assumptions.h"
#include "diagnostics/Finding.h"
#include "driver/settings/RunSettings.h"
#include "importers/Model.h"

namespace tftidy {

/// Runs each race of `report` in both of its orders. It adds a note with the two values that
/// differ, or else with why none were found.
llvm::Error confirmRaces(FileReport &report, const Model &model, const Assumptions &assumptions,
                         const RunSettings &settings);

} // namespace tftidy
