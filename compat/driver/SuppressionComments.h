#pragma once

#include "driver/lint/SuppressionComments.h"
