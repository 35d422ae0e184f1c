#pragma once

#include "driver/check/Check.h"
#include "driver/settings/Validate.h"
