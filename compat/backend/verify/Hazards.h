#pragma once

#include "verify/DynamicRaceDetector.h"
