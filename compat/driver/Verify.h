#pragma once

#include "driver/verify/Verify.h"
