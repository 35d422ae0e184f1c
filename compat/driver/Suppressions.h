#pragma once

#include "driver/Criteria.h"
#include "driver/lint/Suppressions.h"
