#pragma once

#include "converter/to_graphdef/DerivedAttributes.h"
