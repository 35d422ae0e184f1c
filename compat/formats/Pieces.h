#pragma once

#include "formats/protobuf/Rope.h"

namespace tftidy {

using Pieces = Rope;

} // namespace tftidy
