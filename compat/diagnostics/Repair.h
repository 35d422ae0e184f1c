#pragma once

#include "diagnostics/FixRequest.h"
