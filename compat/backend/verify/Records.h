#pragma once

#include "verify/Records.h"
