#pragma once

#include "backend/tensor/StridedView.h"
