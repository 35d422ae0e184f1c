#pragma once

#include "verify/ModelUnderTest.h"
