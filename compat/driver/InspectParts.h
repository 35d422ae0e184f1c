#pragma once

#include "driver/inspect/InspectParts.h"
