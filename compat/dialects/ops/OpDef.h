#pragma once

#include "ops/OpDef.h"
