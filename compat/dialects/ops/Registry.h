#pragma once

#include "ops/Registry.h"
