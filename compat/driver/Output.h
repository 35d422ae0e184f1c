#pragma once

#include "driver/io/Output.h"
