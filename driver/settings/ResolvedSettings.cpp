#include "driver/settings/ResolvedSettings.h"

namespace tftidy {

bool ResolvedSettings::runs(llvm::StringRef rule) const {
  const auto *known = llvm::partition_point(
      knownRules, [&](const rules::Rule *other) { return other->info.name < rule; });
  return known != knownRules.end() && (*known)->info.name == rule && selection.contains(**known);
}

} // namespace tftidy
