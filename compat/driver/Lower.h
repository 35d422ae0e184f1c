#pragma once

#include "driver/lower/Lower.h"
