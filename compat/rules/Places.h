#pragma once

#include "rules/Locations.h"
