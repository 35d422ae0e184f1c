#pragma once

#include "converter/ConversionWarnings.h"
#include "converter/ProtoContainers.h"
