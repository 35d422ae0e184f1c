#pragma once

#include "converter/ConversionWarnings.h"

namespace tftidy {

using Losses = ConversionWarnings;

} // namespace tftidy
