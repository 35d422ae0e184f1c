#pragma once

#include "driver/check/UnusedOverrides.h"
