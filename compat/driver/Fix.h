#pragma once

#include "driver/Check.h"
#include "driver/fix/Fix.h"
