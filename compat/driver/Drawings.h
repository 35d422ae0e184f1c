#pragma once

#include "driver/check/Drawings.h"
