#pragma once

#include "formats/checkpoint/ByteCursor.h"
