#pragma once

#include "backend/scenario/ScenarioRunner.h"
