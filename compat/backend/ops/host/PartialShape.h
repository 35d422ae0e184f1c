#pragma once

#include "backend/ops/host/ElementShape.h"
