#pragma once

#include "fixer/patch/RegionResultUpdater.h"
