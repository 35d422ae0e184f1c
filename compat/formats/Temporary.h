#pragma once

#include "support/Temporary.h"
