#pragma once

#include "formats/checkpoint/SliceKey.h"
