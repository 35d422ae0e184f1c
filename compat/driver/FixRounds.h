#pragma once

#include "driver/Examination.h"
#include "driver/fix/FixRounds.h"
