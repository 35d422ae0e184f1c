#pragma once

#include "driver/check/Check.h"
#include "driver/lint/FetchTracker.h"
#include "driver/settings/Device.h"
