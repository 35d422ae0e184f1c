#pragma once

#include "importers/protobuf/CustomOps.h"

namespace tftidy {

using OpLibrary = CustomOps;

} // namespace tftidy
