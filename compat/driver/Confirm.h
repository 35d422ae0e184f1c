#pragma once

#include "driver/check/Confirm.h"
