#pragma once

#include "driver/Check.h"
#include "driver/lint/FetchTracker.h"
#include "driver/settings/Device.h"
