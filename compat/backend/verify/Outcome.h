#pragma once

#include "verify/Outcome.h"
