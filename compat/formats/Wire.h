#pragma once

#include "formats/protobuf/Wire.h"
