#pragma once

#include "backend/executor/OpLibrary.h"

namespace tftidy::backend {

#define FAMILY(function, title) void function(OpLibrary &ops);
#include "backend/ops/Families.def"
#undef FAMILY

/// Every op that the back end has.
OpLibrary standardOps();

} // namespace tftidy::backend
