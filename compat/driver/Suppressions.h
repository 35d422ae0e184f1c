#pragma once

#include "driver/check/Check.h"
#include "driver/lint/Suppressions.h"
