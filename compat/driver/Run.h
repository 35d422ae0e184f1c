#pragma once

#include "driver/run/Run.h"
