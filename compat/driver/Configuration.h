#pragma once

#include "driver/settings/Configuration.h"
