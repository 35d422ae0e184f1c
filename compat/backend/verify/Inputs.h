#pragma once

#include "verify/Inputs.h"
