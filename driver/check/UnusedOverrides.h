#pragma once

#include "driver/lint/Suppressions.h"
#include "driver/settings/SettingsResolver.h"

namespace tftidy {

/// The findings in the configuration file: one for each override that is to hide findings at some
/// nodes and hid none, although every model that it covers was checked for its rules.
FileReport unusedOverrides(const Configuration &configuration, const SettingsResolver &resolver,
                           const Report &report, const UsedOverrides &used);

} // namespace tftidy
