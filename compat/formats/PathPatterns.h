#pragma once

#include "support/PathPatterns.h"
