#pragma once

#include "verify/Coverage.h"
