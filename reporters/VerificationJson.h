#pragma once

#include "diagnostics/Proof.h"
#include "diagnostics/Verification.h"
#include "support/JsonOutput.h"

namespace tftidy {

json::Output toJson(const Verification &verification);
json::Output toJson(const Proof &proof);

} // namespace tftidy
