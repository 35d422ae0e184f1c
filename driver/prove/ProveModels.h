#pragma once

#include "diagnostics/Proof.h"
#include "driver/settings/ResolvedSettings.h"
#include "importers/Model.h"

namespace tftidy {

/// Proves each meta graph against that of the same tags. An error means that a fetch or a feed
/// names nothing in the original.
llvm::Expected<Proof> proveModels(const Model &original, const Model &fixed,
                                  const ResolvedSettings &settings);

} // namespace tftidy
