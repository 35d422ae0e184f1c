#pragma once

#include "support/Prefetch.h"
