#pragma once

#include "converter/Losses.h"
#include "converter/ProtoContainers.h"
