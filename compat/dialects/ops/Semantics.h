#pragma once

#include "ops/OpSchema.h"
