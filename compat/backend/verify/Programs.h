#pragma once

#include "verify/StepDiscovery.h"
