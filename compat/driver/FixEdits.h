#pragma once

#include "driver/check/Check.h"
#include "driver/check/FixEdits.h"
