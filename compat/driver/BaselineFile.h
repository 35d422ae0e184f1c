#pragma once

#include "driver/Check.h"
#include "driver/check/BaselineFile.h"
