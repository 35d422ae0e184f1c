#pragma once

#include "driver/check/Check.h"
#include "driver/inspect/Inspect.h"
