#pragma once

#include "driver/check/BaselineFile.h"
#include "driver/check/Check.h"
