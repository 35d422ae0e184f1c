#pragma once

#include "driver/fix/PendingModel.h"
#include "formats/protobuf/Rope.h"
