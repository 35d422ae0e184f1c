#pragma once

#include "driver/settings/ResolvedSettings.h"
#include "formats/ModelFile.h"

namespace tftidy {

/// Gives each fix in `report`, the findings of `file`, the edits that would make just that fix.
/// Each costs a pass over the file, so in a large one only the first get them, errors before
/// others.
void addEdits(FileReport &report, const ModelFile &file, const ResolvedSettings &settings);

} // namespace tftidy
