#pragma once

#include "driver/fix/NodeChanges.h"
