#pragma once

#include "driver/run/Runnable.h"
