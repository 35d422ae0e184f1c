#pragma once

#include "verify/Witness.h"
