#pragma once

#include "driver/verify/VerifyModels.h"
