#pragma once

#include "formats/checkpoint/ArraySlice.h"
