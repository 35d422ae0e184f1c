#pragma once

#include "driver/Check.h"
#include "driver/inspect/Inspect.h"
