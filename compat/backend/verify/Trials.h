#pragma once

#include "verify/TestPlan.h"
