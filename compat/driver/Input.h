#pragma once

#include "driver/io/Input.h"
