#pragma once

#include "driver/check/Check.h"
#include "driver/check/BaselineFile.h"
