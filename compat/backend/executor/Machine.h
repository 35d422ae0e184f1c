#pragma once

#include "backend/executor/DeviceContext.h"
