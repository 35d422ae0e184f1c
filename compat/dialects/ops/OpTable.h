#pragma once

#include "ops/OpTable.h"
