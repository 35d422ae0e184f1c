#pragma once

#include "driver/Criteria.h"
#include "driver/check/FixEdits.h"
