#pragma once

#include "driver/check/Check.h"
#include "driver/io/Failure.h"
#include "driver/lint/LintSession.h"

namespace tftidy {

using Examination = LintSession;

} // namespace tftidy
