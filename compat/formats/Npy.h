#pragma once

#include "formats/npy/Npy.h"
