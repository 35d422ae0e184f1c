#pragma once

#include "driver/fix/PendingModel.h"
#include "formats/Pieces.h"
