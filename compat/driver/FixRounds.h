#pragma once

#include "driver/check/Check.h"
#include "driver/fix/FixRounds.h"
