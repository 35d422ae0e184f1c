#pragma once

#include "driver/settings/RunSettings.h"
