#pragma once

#include "diagnostics/Verification.h"
#include "support/JsonOutput.h"

namespace tftidy {

json::Output toJson(const Verification &verification);

} // namespace tftidy
