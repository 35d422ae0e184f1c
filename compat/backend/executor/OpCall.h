#pragma once

#include "backend/executor/OpKernelContext.h"
