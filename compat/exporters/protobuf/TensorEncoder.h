#pragma once

#include "tensor/TensorEncoder.h"
