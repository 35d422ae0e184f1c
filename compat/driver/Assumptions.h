#pragma once

#include "driver/Criteria.h"
#include "driver/lint/FetchTracker.h"
#include "driver/settings/Device.h"
