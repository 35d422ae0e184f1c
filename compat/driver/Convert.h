#pragma once

#include "driver/convert/Convert.h"
