#pragma once

#include "driver/Criteria.h"
#include "driver/io/Failure.h"
#include "driver/lint/LintSession.h"

namespace tftidy {

using Examination = LintSession;

} // namespace tftidy
