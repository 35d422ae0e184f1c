#pragma once

#include "driver/check/Check.h"

namespace tftidy {

/// The whole program. A `main` that calls it with rules of its own is tf-tidy with those added.
int runMain(int argc, const char *const *argv, ExtraRules extraRules = {});

} // namespace tftidy
