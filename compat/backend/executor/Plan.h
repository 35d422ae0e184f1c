#pragma once

#include "backend/executor/ExecutionPlan.h"
