#pragma once

#include "driver/check/Check.h"
#include "driver/fix/Fix.h"
